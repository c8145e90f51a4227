#include "fuzz/target.h"

#include <array>
#include <cstdlib>
#include <iostream>

namespace orrery::fuzz {

std::span<const Target> targets() {
  static const std::array all{
      snapshot_target(),    sync_target(),
#ifdef ORRERY_FUZZ_FORMATS
      calendar_target(),    time_ini_target(), clock_ini_target(),
#endif
#ifdef ORRERY_FUZZ_INSPECT
      inspect_target(),
#endif
#ifdef ORRERY_FUZZ_MUD
      telnet_target(),
#endif
#ifdef ORRERY_FUZZ_LUA
      lua_payload_target(),
#endif
  };
  return all;
}

void fail(std::string_view property, std::string_view detail) {
  std::cerr << "broken property: " << property << '\n' << detail << '\n';
  std::abort();
}

void require(bool holds, std::string_view property) {
  if (!holds) fail(property);
}

void require_ok(const absl::Status& status, std::string_view property) {
  if (!status.ok()) fail(property, status.ToString());
}

bool accepted(const absl::Status& status) {
  require(status.ok() || !status.message().empty(), "a refusal gives its cause");
  return status.ok();
}

}  // namespace orrery::fuzz
