#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>

#include "orrery/detail/export.h"

namespace orrery::detail {

/// The name of a `TypedKind`, with a number by which every scheduler finds its definition.
struct ORRERY_API KindName {
  /// The process's one record of that name, which is never destroyed.
  static const KindName& of(std::string_view text);

  std::string text;
  std::size_t number;
};

template <class... Values>
struct OneOrTuple {
  using Type = std::tuple<Values...>;
};
template <class Value>
struct OneOrTuple<Value> {
  using Type = Value;
};

}  // namespace orrery::detail
