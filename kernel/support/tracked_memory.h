#pragma once

#include <cstddef>
#include <memory_resource>
#include <new>

#include "support/assert.h"

namespace orrery::support {

/// Memory from `operator new` that keeps a list of its blocks, so that it can free those which a
/// container has lost. The standard pools would do, but libstdc++'s crash when an allocation fails.
class TrackedMemory final : public std::pmr::memory_resource {
 public:
  TrackedMemory() = default;
  TrackedMemory(const TrackedMemory&) = delete;
  TrackedMemory& operator=(const TrackedMemory&) = delete;
  ~TrackedMemory() override { release(); }

  void release() noexcept {
    for (Link* link = ring_.next; link != &ring_;) {
      Link* const next = link->next;
      ::operator delete(link);
      link = next;
    }
    ring_ = {&ring_, &ring_};
  }

 private:
  /// Lies just before its block.
  struct alignas(std::max_align_t) Link {
    Link* previous;
    Link* next;
  };

  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    ORRERY_ASSERT(alignment <= alignof(Link), "a tracked block needs no special alignment");
    Link* const link = ::new (::operator new(sizeof(Link) + bytes)) Link{&ring_, ring_.next};
    link->previous->next = link->next->previous = link;
    return link + 1;
  }
  void do_deallocate(void* block, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    Link* const link = static_cast<Link*>(block) - 1;
    link->previous->next = link->next;
    link->next->previous = link->previous;
    ::operator delete(link);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  Link ring_{&ring_, &ring_};
};

}  // namespace orrery::support
