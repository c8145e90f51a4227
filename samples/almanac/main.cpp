// Shows a day of any calendar, and keeps its date in a time.ini.

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <orrery/formats.h>

#include <charconv>
#include <cstdint>
#include <iostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "page.h"

namespace {

constexpr std::string_view usage =
    "usage: almanac [--calendar FILE.json] [--time FILE.ini] [--advance-minutes N] [--save]\n";

constexpr std::string_view help = R"(
  --calendar FILE.json  a preset or export of Simple Calendar; a year of 365 days by default
  --time FILE.ini       the date; a file that does not exist yet means the start of year 1
  --advance-minutes N   move the date by N game minutes, back if N is negative
  --save                write the new date to the --time file
)";

struct Request {
  std::string calendar;
  std::string time;
  std::int64_t minutes = 0;
  bool save = false;
  bool help = false;
};

absl::Status parse_minutes(const std::string& text, std::int64_t& minutes) {
  const std::string digits = text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  const char* const end = digits.data() + digits.size();
  const std::from_chars_result result = std::from_chars(digits.data(), end, minutes);
  if (result.ec == std::errc() && result.ptr == end) return absl::OkStatus();
  return absl::InvalidArgumentError("--advance-minutes is '" + text + "', " +
                                    (result.ec == std::errc::result_out_of_range
                                         ? "which is too large"
                                         : "but must be a whole number"));
}

absl::Status set_option(Request& request, const std::string& name, const std::string& value) {
  if (name != "--calendar" && name != "--time" && name != "--advance-minutes") {
    return absl::InvalidArgumentError("unknown argument '" + name + "'");
  }
  if (value.empty()) return absl::InvalidArgumentError(name + " needs a value");
  if (name == "--advance-minutes") return parse_minutes(value, request.minutes);
  (name == "--time" ? request.time : request.calendar) = value;
  return absl::OkStatus();
}

// Abseil's flags cannot have a hyphen in their name.
absl::StatusOr<Request> parse_arguments(const std::vector<std::string>& arguments) {
  Request request;
  absl::Status status;
  for (std::size_t at = 0; status.ok() && at < arguments.size(); ++at) {
    const std::string& argument = arguments[at];
    const std::size_t equals = argument.find('=');
    if (argument == "--save") {
      request.save = true;
    } else if (argument == "--help" || argument == "-h") {
      request.help = true;
    } else if (equals != std::string::npos && !argument.starts_with("--save=")) {
      status = set_option(request, argument.substr(0, equals), argument.substr(equals + 1));
    } else {
      const bool has_value = at + 1 < arguments.size() && !arguments[at + 1].starts_with("--");
      status = set_option(request, argument, has_value ? arguments[++at] : "");
    }
  }
  if (request.save && request.time.empty()) {
    status.Update(absl::InvalidArgumentError("--save needs --time, to name the file to write"));
  }
  if (!status.ok()) return status;
  return request;
}

absl::Status run(const Request& request) {
  const absl::StatusOr<orrery::CalendarFile> file =
      request.calendar.empty() ? orrery::CalendarFile() : orrery::load_calendar(request.calendar);
  if (!file.ok()) return file.status();
  const orrery::Calendar& calendar = file->calendar;

  absl::StatusOr<orrery::Date> date = request.time.empty()
                                          ? file->date.value_or(calendar.to_date(0))
                                          : orrery::load_time_ini(request.time, calendar);
  if (date.ok()) date = calendar.add(*date, {.minutes = request.minutes});
  if (!date.ok()) return date.status();

  // Saving comes first, so that no date is shown that was not kept.
  if (request.save) {
    absl::Status saved = orrery::save_time_ini(request.time, *date, calendar);
    if (!saved.ok()) return saved;
  }
  almanac::print_page(std::cout, calendar, *date);
  return std::cout.flush() ? absl::OkStatus() : absl::DataLossError("cannot write the output");
}

}  // namespace

int main(int argc, char** argv) {
  const std::span words = std::span(argv, static_cast<std::size_t>(argc)).subspan(argc > 0 ? 1 : 0);
  const absl::StatusOr<Request> request = parse_arguments({words.begin(), words.end()});
  if (!request.ok()) {
    std::cerr << "almanac: " << request.status().message() << '\n' << usage;
    return 2;
  }
  if (request->help) {
    std::cout << usage << help;
    return 0;
  }
  const absl::Status status = run(*request);
  if (!status.ok()) std::cerr << "almanac: " << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
