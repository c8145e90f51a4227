#include "fuzz/target.h"
#include "orrery/formats.h"
#include "orrery/frame_clock.h"
#include "orrery/scheduler.h"

namespace orrery::fuzz {
namespace {

void take_steps(const FrameClockOptions& options) {
  Scheduler world({.on_error = [](const absl::Status& error) {
    require_ok(error, "a clock that was loaded runs without error");
  }});
  const FrameClock clock(world.root(), options);
  FrameStep last;
  clock.on_step([&](const FrameStep& step) {
    require(step.number == last.number + 1, "steps are numbered in order");
    require(step.length >= Time::zero() && step.time - step.length == last.time,
            "the lengths of steps sum to their time");
    last = step;
  });
  world.run({.budget = 100, .until = [&] { return last.number == 4; }});
  require(last.number == 4, "a clock that was loaded steps");
  require(clock.fraction() >= 0 && clock.fraction() < 1, "a step is partly over");
}

bool read_clock_ini(std::string_view input) {
  const auto clocks = parse_clock_ini(input, {.display = Rate(60000, 1001)});
  if (!accepted(clocks.status())) return false;
  for (const auto& [name, options] : *clocks) take_steps(options);
  return !clocks->empty();
}

std::vector<std::string> clock_ini_seeds() {
  return {
      "[Logic]\nFrequency = 60\nModifierList = fixed 0.02 # multiply 4 # maxed 0.1 # average 3\n",
      "[Base]\r\nModifierList = multiply 0.25 #\r\n  fixed -1\r\n[Slow@Base]\r\nFrequency = "
      "display\r\n[Lone@@]\r\nFrequency = 1e-2 ; rare\r\n",
      "[A]\nHz = 29.97\nFrequency = @.Hz\nNote = \"two\nlines\"\n[B]\nFrequency = @A\n"
      "[C]\nFrequency = @a.Hz\nModifierList = \"maxed 1\"\n",
  };
}

}  // namespace

Target clock_ini_target() { return {"clock_ini", read_clock_ini, clock_ini_seeds}; }

}  // namespace orrery::fuzz
