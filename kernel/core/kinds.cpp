#include "core/kinds.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <string>
#include <utility>

namespace orrery {

const detail::KindName& detail::KindName::of(std::string_view text) {
  struct Registry {
    std::mutex mutex;
    std::map<std::string, KindName, std::less<>> names;
  };
  static Registry& registry = *new Registry;
  const std::scoped_lock lock(registry.mutex);
  const std::string key(text);
  return registry.names.try_emplace(key, KindName{key, registry.names.size()}).first->second;
}

namespace core {

KindRecord::KindRecord(const detail::WorkRef& callback, KindOptions kind_options)
    : CallbackOps{.invoke = callback.ops()->invoke,
                  .destroy = nullptr,
                  .prefetch = nullptr,
                  .shared = &handler,
                  .ends_quietly = !kind_options.on_cancel && !kind_options.on_end},
      handler(),
      destroy_handler(callback.ops()->destroy),
      options(std::move(kind_options)) {
  callback.build(handler.data());
}

KindRecord::~KindRecord() {
  if (destroy_handler != nullptr) destroy_handler(handler.data());
}

KindRecord& Kinds::add(std::string_view name, const detail::WorkRef& handler, KindOptions options) {
  ORRERY_ASSERT(!name.empty() && find(name) == nullptr, "a kind that is added has a free name");
  auto record = std::make_unique<KindRecord>(handler, std::move(options));
  support::make_room(records_, records_.size() + 1);
  const bool fresh = names_.find(name) == nullptr;
  record->name = names_.acquire(name);
  Name& entry = names_[record->name];
  entry.kind = record.get();
  // Each event of a kind has its name, and most kinds are never looked for by it.
  if (fresh) entry.unsought = true;
  return *records_.emplace_back(std::move(record));
}

const KindRecord* Kinds::find_even_if_removed(std::string_view name) const {
  if (const KindRecord* const kind = find(name)) return kind;
  const auto found = std::ranges::find_if(
      records_, [&](const auto& record) { return name_of(record.get()) == name; });
  return found == records_.end() ? nullptr : found->get();
}

KindRecord* Kinds::learn(const detail::KindName& name) {
  if (name.number >= by_number_.size()) by_number_.resize(name.number + 1);
  return by_number_[name.number] = find(name.text);
}

void Kinds::remove(KindRecord& kind) {
  names_[kind.name].kind = nullptr;
  std::ranges::replace(by_number_, &kind, nullptr);
  kind.removed = true;
  ++removed_;
}

// One at a time, since a handler's destructor may define or remove others.
void Kinds::destroy_removed() {
  while (removed_ > 0) {
    const auto found = std::ranges::find_if(records_, &KindRecord::removed);
    const std::unique_ptr<KindRecord> record = std::move(*found);
    records_.erase(found);
    --removed_;
    names_.release(record->name);
  }
}

void Kinds::validate(std::span<std::uint32_t> uses, support::Validation& check) const {
  for (const auto& record : records_) {
    ++uses[record->name];
    check.require((names_[record->name].kind == record.get()) != record->removed,
                  "a kind is found by its name until it is removed");
  }
}

}  // namespace core
}  // namespace orrery
