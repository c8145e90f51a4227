// The inspector reads on where a load gives up, so it meets worlds that nothing has checked.

#include "fuzz/sealed_file.h"
#include "fuzz/tame_world.h"
#include "fuzz/target.h"
#include "inspect/examine.h"
#include "inspect/misprint.h"
#include "orrery/snapshot.h"

namespace orrery::fuzz {
namespace {

bool inspect_file(std::string_view input) {
  if (input.empty()) return false;
  const SealedFile file(input);
  const inspect::Report report = inspect::examine(file.bytes, file.has(flag::trim) ? 2 : 100);
  if (const std::string misprint = test::misprint_in(report); !misprint.empty()) {
    fail("a report can be shown in both forms", misprint);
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
