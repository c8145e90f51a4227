#pragma once

#include <absl/status/status.h>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "orrery/detail/export.h"
#include "orrery/detail/packable.h"
#include "orrery/pid.h"
#include "orrery/time.h"

namespace orrery {

/// Writes values as bytes that read the same on every machine, for payloads and saved game state.
///
/// It takes integers, enums, times, pids and strings; optionals, tuples, arrays and ordered
/// containers of what it takes; and any type that lists its members:
///
///     static auto fields(auto& self) { return std::tie(self.x, self.y); }
///
/// An integer can be read back as any integer type that holds its value. The bytes carry no other
/// mark of their types.
class ORRERY_API ByteWriter {
 public:
  template <class... Values>
  ByteWriter& write(const Values&... values) {
    (put(values), ...);
    return *this;
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  [[nodiscard]] std::string take() { return std::exchange(bytes_, {}); }

 private:
  template <std::integral Integer>
  void put(Integer value) {
    static_assert(!std::is_same_v<Integer, char>, "char's sign varies: cast it to std::uint8_t");
    if constexpr (std::is_signed_v<Integer>) {
      put_signed(value);
    } else {
      put_unsigned(value);
    }
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void put(Enum value) {
    put(static_cast<std::underlying_type_t<Enum>>(value));
  }
  template <class Value>
  void put(const std::optional<Value>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <detail::TupleLike Tuple>
  void put(const Tuple& tuple) {
    std::apply([this](const auto&... items) { this->write(items...); }, tuple);
  }
  template <class Item, std::size_t Size>
  void put(const std::array<Item, Size>& items) {
    for (const Item& item : items) put(item);
  }
  template <detail::OrderedContainer Items>
  void put(const Items& items) {
    put(items.size());
    for (const auto& item : items) put(item);
  }
  template <detail::HasFields Value>
  void put(const Value& value) {
    put(Value::fields(value));
  }
  void put(Time time) { put_signed(time.count()); }
  void put(Pid pid) { put_unsigned(pid.value()); }
  void put(std::string_view text);
  void put_signed(std::int64_t value);
  void put_unsigned(std::uint64_t value);

  std::string bytes_;
};

/// Reads what a `ByteWriter` wrote, in the same order. Bad bytes are safe: the first failure
/// sticks, and that read and all later ones give zero or empty. An enum is checked against its
/// underlying type only.
class ORRERY_API ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  /// Returns `ok()`. A `std::string_view` points into the reader's bytes.
  template <class... Values>
  bool read(Values&... values) {
    (get(values), ...);
    return ok();
  }

  /// Reads the length of a list, written as an integer. It fails if the bytes left could
  /// not hold that many items, so it is safe to allocate for the result.
  [[nodiscard]] std::size_t read_count(std::size_t least_bytes_each = 1);

  [[nodiscard]] bool ok() const { return problem_ == nullptr; }

  /// OK if every read succeeded and no bytes are left.
  [[nodiscard]] absl::Status finish() const;

 private:
  struct Number {
    bool negative = false;
    std::uint64_t magnitude = 0;
  };

  template <std::integral Integer>
  void get(Integer& value) {
    using Limits = std::numeric_limits<Integer>;
    if constexpr (std::is_signed_v<Integer>) {
      value = static_cast<Integer>(get_signed(Limits::max()));
    } else {
      value = static_cast<Integer>(get_unsigned(Limits::max()));
    }
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void get(Enum& value) {
    std::underlying_type_t<Enum> number{};
    get(number);
    value = static_cast<Enum>(number);
  }
  template <class Value>
  void get(std::optional<Value>& value) {
    bool present = false;
    get(present);
    value.reset();
    if (present) get(value.emplace());
  }
  template <detail::TupleLike Tuple>
  void get(Tuple& tuple) {
    std::apply([this](auto&... items) { this->read(items...); }, tuple);
  }
  template <class Item, std::size_t Size>
  void get(std::array<Item, Size>& items) {
    for (Item& item : items) get(item);
  }
  template <detail::OrderedContainer Items>
  void get(Items& items) {
    items.clear();
    for (std::size_t count = read_count(); count > 0; --count) {
      typename detail::ItemOf<Items>::Type item{};
      if (!read(item)) return;
      items.insert(items.end(), std::move(item));
    }
  }
  template <detail::HasFields Value>
  void get(Value& value) {
    auto fields = Value::fields(value);
    static_assert(detail::ties<decltype(fields)>, "fields() must return std::tie of the members");
    get(fields);
  }
  void get(Time& time) { time = Time(get_signed(Time::max().count())); }
  void get(Pid& pid) { pid = Pid(get_unsigned(std::numeric_limits<std::uint64_t>::max())); }
  void get(std::string_view& text);
  void get(std::string& text);
  Number get_number();
  std::int64_t get_signed(std::int64_t most);
  std::uint64_t get_unsigned(std::uint64_t most);
  void fail(const char* problem);

  std::string_view rest_;
  const char* problem_ = nullptr;
};

/// Makes a payload of several values: `Kind{"burn", pack(victim, damage)}`.
template <class... Values>
[[nodiscard]] std::string pack(const Values&... values) {
  return ByteWriter().write(values...).take();
}

/// Reads back exactly what `pack` wrote.
template <class... Values>
[[nodiscard]] absl::Status unpack(std::string_view bytes, Values&... values) {
  ByteReader reader(bytes);
  reader.read(values...);
  return reader.finish();
}

/// As `unpack`, for a game's own payloads: `auto [victim, damage] = unpack_as<int, int>(bytes)`.
/// One type gives one value. Bad bytes throw `std::invalid_argument`, which in a callback is
/// reported and ends the event.
template <class First, class... Others>
[[nodiscard]] auto unpack_as(std::string_view bytes) {
  std::conditional_t<sizeof...(Others) == 0, First, std::tuple<First, Others...>> values{};
  if (const absl::Status status = unpack(bytes, values); !status.ok()) {
    throw std::invalid_argument("cannot unpack: " + std::string(status.message()));
  }
  return values;
}

}  // namespace orrery
