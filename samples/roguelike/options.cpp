#include "options.h"

#include <charconv>
#include <cstddef>
#include <string>
#include <system_error>

namespace rogue {
namespace {

absl::Status set_option(Options& options, const std::string& flag, const std::string& value) {
  if (flag == "--save") {
    options.save_file = value;
    return value.empty() ? absl::InvalidArgumentError("--save needs a file") : absl::OkStatus();
  }
  if (flag == "--seed") {
    const char* const end = value.data() + value.size();
    const auto [stop, error] = std::from_chars(value.data(), end, options.seed.emplace());
    if (error == std::errc() && stop == end) return absl::OkStatus();
    return absl::InvalidArgumentError("--seed needs a whole number from 0 to 2^64 - 1, not '" +
                                      value + "'");
  }
  if (flag == "--load") return absl::InvalidArgumentError("--load takes its file from --save");
  return absl::InvalidArgumentError("there is no option '" + flag + "'");
}

}  // namespace

absl::StatusOr<Options> parse_options(std::span<char* const> arguments) {
  Options options;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const std::string word = arguments[at];
    absl::Status status;
    if (word == "--help" || word == "-h") {
      options.help = true;
    } else if (word == "--load") {
      options.load = true;
    } else if (const std::size_t equals = word.find('='); equals != std::string::npos) {
      status = set_option(options, word.substr(0, equals), word.substr(equals + 1));
    } else {
      const bool has_value =
          at + 1 < arguments.size() && !std::string_view(arguments[at + 1]).starts_with("--");
      status = set_option(options, word, has_value ? arguments[++at] : "");
    }
    if (!status.ok()) return status;
  }
  if (options.load && options.seed) {
    return absl::InvalidArgumentError("--seed cannot go with --load: a save has its own seed");
  }
  return options;
}

}  // namespace rogue
