#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include "orrery/detail/audience.h"
#include "orrery/script.h"

namespace orrery {

/// Something that happens, any number of times. `co_await signal` waits for the next `emit` and
/// gives a copy of its value. Nothing is kept for a script that is not waiting; use a `Store` for
/// that.
///
/// It belongs to the thread of its scripts' scheduler: beside a running `Runner`, `emit` is
/// refused, and any other change that would wake a script ends the program with a message. Either
/// may be destroyed first. Destroying it makes the waits for it throw `BrokenWait`.
template <class T = void>
class Signal {
 public:
  Signal() = default;
  Signal(const Signal&) = delete;
  Signal& operator=(const Signal&) = delete;
  ~Signal() { audience_->close(); }

  /// Wakes the scripts that are waiting, in the order in which they began to, and returns how many
  /// that is. None of them runs inside this call.
  template <class Value = T>
    requires std::is_convertible_v<Value, T>
  std::size_t emit(Value&& value) {
    return audience_->emit(std::make_shared<const T>(std::forward<Value>(value)));
  }
  std::size_t emit()
    requires std::is_void_v<T>
  {
    return audience_->emit(nullptr);
  }

 private:
  friend detail::ListenerOf<T> as_wait(const Signal& signal) {
    return detail::ListenerOf<T>(signal.audience_);
  }

  std::shared_ptr<detail::Audience> audience_ = std::make_shared<detail::Audience>();
};

}  // namespace orrery
