#include "fuzz/target.h"
#include "orrery/formats.h"

namespace orrery::fuzz {
namespace {

void round_trip(std::string_view bytes, const Date& date, const Calendar& calendar) {
  const absl::StatusOr<std::string> updated = update_time_ini(bytes, date, calendar);
  if (!accepted(updated.status())) {
    require(!parse_time_ini(bytes, calendar).ok(), "a file that can be read can be updated");
    return;
  }
  const absl::StatusOr<Date> read = parse_time_ini(*updated, calendar);
  require_ok(read.status(), "an updated file can be read");
  require(*read == date, "an updated file has the new date");
  const absl::StatusOr<std::string> again = update_time_ini(*updated, date, calendar);
  require(again.ok() && *again == *updated, "writing the same date again changes nothing");
}

bool read_time_ini(std::string_view input) {
  static const Calendar calendar = Calendar::gregorian();
  round_trip(input, {-44, 3, 15, 11, 5}, calendar);
  const absl::StatusOr<Date> date = parse_time_ini(input, calendar);
  if (!accepted(date.status())) return false;
  require_ok(calendar.check(*date), "a date that was read exists");
  round_trip(input, *date, calendar);
  return true;
}

std::vector<std::string> time_ini_seeds() {
  const std::string plain = "[TIME]\nDAY=29\nMONTH=2\nYEAR=4\nHOUR=0\nMINUTE=5\n";
  std::string little_endian = "\xFF\xFE";
  std::string big_endian;
  for (const char each : plain) {
    little_endian += {each, '\0'};
    big_endian += {'\0', each};
  }
  return {plain, little_endian, "\xFE\xFF" + big_endian,
          "\xEF\xBB\xBF; caf\xC3\xA9\r\n[other]\r\nDAY=x\r\n[ time ]\r\n day : \"07\" # week\r\n"
          "month='1' // first\r\nyear=-3;\r\nhour=+23\r\nminute=59\r\nDay=7"};
}

}  // namespace

Target time_ini_target() { return {"time_ini", read_time_ini, time_ini_seeds}; }

}  // namespace orrery::fuzz
