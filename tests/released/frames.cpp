// Frame clocks and animations.

#include <cmath>
#include <cstdint>
#include <utility>

#include "orrery/animation.h"
#include "released/operations.h"

namespace orrery::released {
namespace {

constexpr std::size_t most_frame_clocks = 3;

Rate pick_stretch(Program& p) { return p.dice.pick<Rate>({1, 1, 2, {1, 2}, {3, 7}, 0}); }

void add_frame_clock(Program& p) {
  std::erase_if(p.world->frames, [](const Frames& each) { return !each.clock.outer().alive(); });
  if (p.setting.closures == Closures::none || p.world->frames.size() >= most_frame_clocks) return;
  // A period need not be a whole number of microseconds.
  const Rate frequency(p.dice.pick({500'000, 300'000, 250'000, 170'000}), p.setting.unit.count());
  FrameClockOptions options{.name = "frames", .frequency = frequency, .stretch = pick_stretch(p)};
  if (p.dice.one_in(3)) options.step = p.span(4);
  if (p.dice.one_in(3)) options.max_step = p.span(6);
  if (p.dice.one_in(3)) options.start = p.span(100);
  // Steps fall overdue only beneath a clock that jumps or has checks. So one that stretches stays
  // on the root, and other operations are given only a clock beneath it.
  const bool stretches = p.dice.one_in(2);
  const FrameClock clock(stretches ? p.scheduler().root() : p.zone(), options);
  p.note("add_frame_clock", clock.outer(), clock.clock());
  if (!clock) return;
  p.world->frames.push_back({clock, stretches});
  p.world->clocks.push_back(stretches ? clock.clock().add_clock() : clock.outer());
}

void add_step_callback(Program& p) {
  const FrameClock clock = p.one_of(p.world->frames).clock;
  if (!clock.outer().alive()) return;
  const int id = ++p.last_id;
  const EventOptions options{
      .name = p.dice.pick({"", "step"}), .priority = p.priority(), .on_cancel = pick_hook(p, true)};
  const auto callback = [&p, id, last = std::int64_t{-1}](const FrameStep& step) mutable {
    // The first release guessed the time of a step that had no callback, and so the next's length.
    const bool follows = std::exchange(last, step.number) == step.number - 1;
    p.called("on_step", id, step.pid, step.number, step.time, follows ? step.length : Time());
    if (p.dice.one_in(20)) cancel_event(p, step.pid);
    p.maybe_throw();
  };
  const Pid pid = clock.on_step(callback, options);
  p.note("add_step_callback", id, p.remember(pid));
}

void change_frame_clock(Program& p) {
  const auto [clock, stretches] = p.one_of(p.world->frames);
  if (!clock.outer().alive()) return;
  p.note("frame_clock", clock.stretch(), std::llround(clock.fraction() * 1e6), clock.clock().now());
  if (!stretches) return;
  const Clock part = p.dice.one_in(2) ? clock.outer() : clock.clock();
  if (part.paused()) {
    p.note("resume", part, part.resume());
  } else if (p.dice.one_in(6) && may_pause(p, part)) {
    p.note("pause", part, part.pause());
  } else if (p.dice.one_in(12)) {
    cancel_clock(p, clock.outer());
  } else {
    p.note("set_stretch", clock.set_stretch(pick_stretch(p)));
  }
}

Animation pick_animation(Program& p) {
  std::vector<AnimationFrame> frames;
  for (int count = 1 + p.dice.below(5); count > 0; --count) {
    frames.push_back({p.dice.below(4), p.dice.one_in(20) ? Time::zero() : p.span(4)});
  }
  AnimationOptions options{.direction = static_cast<AnimationDirection>(p.dice.below(4))};
  if (!p.dice.one_in(3)) options.passes = 1 + p.dice.below(3);
  return *Animation::create(frames, options);
}

void follow_animation(Program& p) {
  if (p.setting.closures == Closures::none) return;
  const Animation animation = pick_animation(p);
  const Clock clock = p.zone();
  const Time start = later(clock.now(), p.span(8)) - p.setting.unit * 5;
  const int id = ++p.last_id;
  const EventOptions options{
      .name = animation_name,
      .priority = p.priority(),
      .if_exists = p.dice.pick({IfExists::add, IfExists::add, IfExists::replace, IfExists::keep}),
      .transient = pick_transient(p, true),
      .on_cancel = pick_hook(p, true)};
  const auto callback = [&p, id, clock](std::int64_t frame) {
    p.called("on_change", id, frame, clock.now());
    p.maybe_throw();
  };
  const Pid pid = animation.on_change(clock, start, callback, options);
  p.note("follow_animation", id, p.remember(pid));
}

}  // namespace

Menu frame_operations() {
  return {
      {4, add_frame_clock}, {6, add_step_callback}, {5, change_frame_clock}, {8, follow_animation}};
}

}  // namespace orrery::released
