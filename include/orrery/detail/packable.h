#pragma once

// The shapes of value that a `ByteWriter` takes apart.

#include <concepts>
#include <string_view>
#include <tuple>
#include <utility>

namespace orrery::detail {

template <class Value>
concept HasFields = requires(Value& value) { Value::fields(value); };

/// Reading into anything else would fill a copy.
template <class Fields>
inline constexpr bool ties = false;
template <class... Members>
inline constexpr bool ties<std::tuple<Members&...>> = true;

template <class Value>
concept TupleLike = !HasFields<Value> && requires { std::tuple_size<Value>::value; };

/// A hash table is left out, since equal ones would not give equal bytes.
template <class Items>
concept OrderedContainer = !HasFields<Items> && !std::convertible_to<Items, std::string_view> &&
                           !requires { typename Items::hasher; } &&
                           requires(Items& items, typename Items::value_type item) {
                             items.insert(items.end(), std::move(item));
                             items.size();
                           };

/// What is read to be inserted: for a map, a pair whose key is not constant.
template <class Items>
struct ItemOf {
  using Type = typename Items::value_type;
};
template <class Items>
  requires requires { typename Items::mapped_type; }
struct ItemOf<Items> {
  using Type = std::pair<typename Items::key_type, typename Items::mapped_type>;
};

}  // namespace orrery::detail
