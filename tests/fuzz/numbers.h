#pragma once

#include <string>
#include <string_view>

#include "orrery/random.h"

namespace orrery::fuzz {

/// Takes the bytes as a row of `ByteWriter` numbers, and replaces one: by a small number, one
/// near a power of two, a neighbour of its own, or another of the row, which may be a pid.
std::string with_another_number(std::string_view bytes, Random& random);

}  // namespace orrery::fuzz
