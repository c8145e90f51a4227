#pragma once

#include <nlohmann/json.hpp>
#include <sstream>
#include <string>

#include "inspect/output.h"
#include "support/text.h"

namespace orrery::test {

/// What is wrong with either form of a report. Empty if one is JSON and the other plain text.
inline std::string misprint_in(const inspect::Report& report) {
  std::ostringstream json;
  inspect::print_json(json, "file", report);
  if (!nlohmann::json::accept(json.str())) return "this is not JSON: " + json.str();
  std::stringstream prose;
  inspect::print_prose(prose, "file", report);
  for (std::string line; std::getline(prose, line);) {
    if (support::printable(line) != line) return "this is not plain text: " + line;
  }
  return {};
}

}  // namespace orrery::test
