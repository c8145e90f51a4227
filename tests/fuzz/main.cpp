// libFuzzer's entry points. The program fuzz_NAME runs the target NAME, and with --seeds=FOLDER
// first writes its seeds there.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>

#include "fuzz/target.h"
#include "orrery/snapshot.h"

namespace orrery::fuzz {
namespace {

Target chosen;

void choose(const std::filesystem::path& program) {
  for (const Target& target : targets()) {
    if (program.filename() == "fuzz_" + std::string(target.name)) chosen = target;
  }
  require(chosen.run != nullptr, "the program is named after a target");
}

void write_seeds(const std::filesystem::path& folder) {
  int count = 0;
  for (const std::string& seed : chosen.seeds()) {
    require_ok(write_file(folder / ("seed-" + std::to_string(++count)), seed), "a seed is written");
  }
}

std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  constexpr std::string_view flag = "--seeds=";
  choose(**argv);
  for (const std::string_view argument : std::span(*argv, static_cast<std::size_t>(*argc))) {
    if (argument.starts_with(flag)) write_seeds(argument.substr(flag.size()));
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen.run(text_of(data, size));
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed) {
  if (chosen.mutate != nullptr && seed % 4 != 0) {
    const std::string changed = chosen.mutate(text_of(data, size), seed);
    if (changed.size() <= max_size && changed != text_of(data, size)) {
      std::ranges::copy(changed, data);
      return changed.size();
    }
  }
  return LLVMFuzzerMutate(data, size, max_size);
}
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)

}  // namespace orrery::fuzz
