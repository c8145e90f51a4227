#include "fuzz/numbers.h"

#include <cstdint>
#include <vector>

#include "orrery/bytes.h"

namespace orrery::fuzz {
namespace {

std::vector<std::string_view> split_numbers(std::string_view bytes) {
  std::vector<std::string_view> numbers;
  std::size_t start = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (static_cast<std::uint8_t>(bytes[at]) >= 0x80) continue;
    numbers.push_back(bytes.substr(start, at + 1 - start));
    start = at + 1;
  }
  return numbers;
}

}  // namespace

std::string with_another_number(std::string_view bytes, Random& random) {
  const std::vector<std::string_view> numbers = split_numbers(bytes);
  if (numbers.empty()) return std::string(bytes);
  const auto any = [&] { return numbers[random.between<std::size_t>(0, numbers.size() - 1)]; };
  const std::string_view old = any();
  std::string_view model = old;
  std::uint64_t value = 0;
  std::uint64_t nudge = random.between<std::uint64_t>(0, 8) - 4;
  switch (random.between(0, 4)) {
    case 0:
      value = random.between<std::uint64_t>(0, 3);
      nudge = 0;
      break;
    case 1:
      value = std::uint64_t{1} << random.between(0U, 63U);
      break;
    case 2:
      // Just below zero is the end of the range of an unsigned number.
      break;
    case 3:
      ByteReader(old).read(value);
      break;
    default:
      // Pids and times are the numbers of more than one byte.
      for (int tries = 0; tries < 16 && (model == old || model.size() == 1); ++tries) model = any();
      ByteReader(model).read(value);
      nudge = 0;
  }
  const auto at = static_cast<std::size_t>(old.data() - bytes.data());
  value += nudge;
  const bool as_signed = random.between(0, 1) == 0;
  return std::string(bytes).replace(
      at, old.size(), as_signed ? pack(static_cast<std::int64_t>(value)) : pack(value));
}

}  // namespace orrery::fuzz
