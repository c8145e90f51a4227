// The inspector reads on where a load gives up, so it meets worlds that nothing has checked.

#include <nlohmann/json.hpp>
#include <sstream>

#include "fuzz/sealed_file.h"
#include "fuzz/tame_world.h"
#include "fuzz/target.h"
#include "inspect/examine.h"
#include "inspect/output.h"
#include "orrery/snapshot.h"
#include "support/text.h"

namespace orrery::fuzz {
namespace {

bool inspect_file(std::string_view input) {
  if (input.empty()) return false;
  const SealedFile file(input);
  const inspect::Report report = inspect::examine(file.bytes, file.has(flag::trim) ? 2 : 100);
  std::ostringstream json;
  inspect::print_json(json, "file", report);
  require(nlohmann::json::accept(json.str()), "the report is JSON");
  std::stringstream prose;
  inspect::print_prose(prose, "file", report);
  for (std::string line; std::getline(prose, line);) {
    require(support::printable(line) == line, "the report is plain text");
  }
  if (report.problems.empty()) return true;
  TameWorld tame;
  if (load(tame.world, file.bytes).ok()) {
    fail("a world that loads whole is not called damaged", report.problems.front());
  }
  return false;
}

}  // namespace

Target inspect_target() {
  Target target = snapshot_target();
  target.name = "inspect";
  target.run = inspect_file;
  return target;
}

}  // namespace orrery::fuzz
