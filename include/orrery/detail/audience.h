#pragma once

// The untyped half of a `Signal`.

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include "orrery/clock.h"
#include "orrery/detail/export.h"
#include "orrery/detail/line.h"
#include "orrery/detail/wait.h"

namespace orrery::detail {

class Listener;

/// Those who wait for one signal. Each of them shares it, so that the signal may go first.
class ORRERY_API Audience : public std::enable_shared_from_this<Audience> {
 public:
  /// Returns how many it woke.
  std::size_t emit(const std::shared_ptr<const void>& value);
  /// Fails every wait, from now on.
  void close();

 private:
  friend class Listener;

  Line<Listener> listeners_;
  /// That of the latest to wait, for its thread.
  Clock clock_;
  bool closed_ = false;
};

class ORRERY_API Listener : public Wait {
 public:
  explicit Listener(std::shared_ptr<Audience> audience) : audience_(std::move(audience)) {}

 protected:
  [[nodiscard]] const void* value() const { return value_.get(); }

 private:
  friend class Audience;

  void begin() override;

  std::shared_ptr<Audience> audience_;
  std::shared_ptr<const void> value_;
};

template <class T>
class ListenerOf final : public Listener {
 public:
  using Listener::Listener;

  T take() const {
    if constexpr (!std::is_void_v<T>) return *static_cast<const T*>(value());
  }
};

}  // namespace orrery::detail
