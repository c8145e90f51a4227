#include "options.h"

#include <absl/strings/str_format.h>

#include <charconv>
#include <cstddef>

namespace mud {
namespace {

absl::Status set_flag(Options& options, std::string_view flag, std::string_view value) {
  if (flag == "--bind") {
    options.address = value;
  } else if (flag == "--save") {
    options.save = value;
  } else if (flag == "--port") {
    const auto [stop, error] =
        std::from_chars(value.data(), value.data() + value.size(), options.port);
    if (error != std::errc() || stop != value.data() + value.size()) {
      return absl::InvalidArgumentError(
          absl::StrFormat("--port needs a number from 0 to 65535, not '%s'", value));
    }
  } else {
    return absl::InvalidArgumentError(absl::StrFormat("there is no flag '%s'", flag));
  }
  if (value.empty()) return absl::InvalidArgumentError(absl::StrFormat("%s needs a value", flag));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Options> parse_flags(std::span<const std::string_view> arguments) {
  Options options;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    std::string_view flag = arguments[i];
    std::string_view value;
    if (const std::size_t equals = flag.find('='); equals != std::string_view::npos) {
      value = flag.substr(equals + 1);
      flag = flag.substr(0, equals);
    } else if (i + 1 < arguments.size() && !arguments[i + 1].starts_with("--")) {
      value = arguments[++i];
    }
    if (absl::Status status = set_flag(options, flag, value); !status.ok()) return status;
  }
  return options;
}

}  // namespace mud
