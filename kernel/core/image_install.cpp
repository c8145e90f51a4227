#include <algorithm>
#include <ranges>
#include <span>

#include "core/engine.h"
#include "core/image.h"

namespace orrery::core {

Timebase timebase_of(const ClockImage& clock) {
  return {clock.parent_origin, clock.local_origin, clock.numerator,
          clock.denominator,   clock.remainder,    clock.stopped};
}

class Archivist::Install {
 public:
  Install(Engine& engine, const Image& image)
      : engine_(engine), events_(engine.events_), clocks_(engine.clocks_), image_(image) {}

  void replace_world() {
    empty_the_tables();
    nodes_.push_back(&clocks_.root());
    for (const ClockImage& saved : std::span(image_.clocks).subspan(1)) {
      clocks_[index_of(saved.pid)].generation = generation_of(saved.pid);
      ClockNode& clock = clocks_.add_at(index_of(saved.pid), *nodes_[saved.parent]);
      fill_clock(clock, saved);
      // Keeps a forged file from taking the root backwards.
      if (saved.parent == 0) clock.already_run = std::max(clock.already_run, image_.now);
    }
    for (const EventImage& saved : image_.events) {
      events_.restore(saved.pid, Tag::general);
      fill_event(index_of(saved.pid), saved, make_order(saved.priority, saved.sequence));
    }
    start(1);
  }

  std::vector<std::pair<Pid, Pid>> graft(ClockNode& parent) {
    std::vector<std::pair<Pid, Pid>> pids;
    for (const ClockImage& saved : image_.clocks) {
      ClockNode& clock = clocks_.add(nodes_.empty() ? parent : *nodes_[saved.parent]);
      fill_clock(clock, saved);
      pids.emplace_back(saved.pid, clock.pid());
    }
    ClockNode& top = *nodes_.front();
    const Time now = clocks_.exact(parent);
    top.timebase.move(image_.now, now);
    top.already_run = now;
    if (top.checked) top.checks.align(now, top.checks.wait(image_.now));

    // New sequence numbers in the old order keep the subtree's ties as they were.
    std::vector<const EventImage*> by_sequence;
    by_sequence.reserve(image_.events.size());
    for (const EventImage& saved : image_.events) by_sequence.push_back(&saved);
    std::ranges::sort(by_sequence, {}, &EventImage::sequence);
    for (const EventImage* saved : by_sequence) {
      const Index index = events_.take(Tag::general);
      fill_event(index, *saved, engine_.sequencer_.next(saved->priority));
      pids.emplace_back(saved->pid, events_.pid(index));
    }
    start(0);
    clocks_.offer(parent);
    return pids;
  }

 private:
  void empty_the_tables() {
    events_.reset(static_cast<Index>(1 + image_.events.size() + image_.next_event_pids.size()));
    clocks_.reset(static_cast<Index>(image_.clocks.size() + image_.next_clock_pids.size()));
    clocks_.root().reading = image_.now;
    engine_.event_names_ = {};
    engine_.clock_names_ = {};
    engine_.holds_.clear();
    engine_.root_holder_ = {};
    engine_.sequencer_ = {image_.sequences_issued, image_.shuffle_ties};
    engine_.guard_.restore({image_.family_sizes, image_.jumps}, image_.now);
    for (const Pid pid : std::views::reverse(image_.next_event_pids))
      events_.restore(pid, Tag::vacant);
    for (const Pid pid : std::views::reverse(image_.next_clock_pids)) {
      clocks_[index_of(pid)].generation = generation_of(pid);
      clocks_.give_back(index_of(pid));
    }
  }

  void fill_clock(ClockNode& clock, const ClockImage& saved) {
    nodes_.push_back(&clock);
    clock.timebase = timebase_of(saved);
    clock.checks = {saved.check_every, saved.check_phase};
    clock.checked = saved.check_every > Time::zero();
    clock.already_run = saved.already_run;
    clock.paused = saved.paused;
    clock.end_when_drained = saved.end_when_drained;
    if (saved.name.empty() && saved.kind.empty()) return;
    clock.extra = events_.take_extra();
    Extra& extra = events_.extra(clock.extra);
    extra.name.assign(saved.name);
    extra.payload.assign(saved.payload);
    extra.facts.kind = engine_.kinds_.find(saved.kind);
    engine_.index_clock(clock);
  }

  void fill_event(Index index, const EventImage& saved, Order order) {
    ClockNode& clock = *nodes_[saved.clock];
    Slot& slot = events_[index];
    slot.link = clock.self;
    engine_.make_kind(slot, engine_.kinds_.find(saved.kind), saved.payload);
    Extra& extra = events_.extra(slot);
    extra.name.assign(saved.name);
    extra.facts.period = saved.period;
    extra.facts.progress = {saved.previous, saved.calls};
    extra.facts.count = saved.count == 0 ? endless : saved.count;
    extra.facts.family = image_.whole ? saved.family : 0;
    engine_.enqueue(clock, index, slot, saved.due, order);
    if (saved.holds) holds_.emplace_back(events_.pid(index), nodes_[*saved.holds]);
  }

  // Makes the offers and holds of the clocks from position `first` on.
  void start(std::size_t first) {
    for (std::size_t at = nodes_.size(); at-- > first;) clocks_.offer_restored(*nodes_[at]);
    for (const auto& [event, clock] : holds_) engine_.add_hold(event, *clock);
    // A clock that was held by an event which did not come along runs again.
    for (ClockNode* clock : std::span(nodes_).subspan(first)) engine_.update_stopped(*clock);
  }

  Engine& engine_;
  EventStore& events_;
  ClockTree& clocks_;
  const Image& image_;
  std::vector<ClockNode*> nodes_;
  std::vector<std::pair<Pid, ClockNode*>> holds_;
};

std::vector<std::pair<Pid, Pid>> Archivist::install(const Image& image) const {
  Install install(*engine_, image);
  if (!image.whole) return install.graft(engine_->clocks_[index_of(clock_)]);
  install.replace_world();
  return {};
}

void Archivist::end_drained(Pid clock) const {
  engine_->end_if_drained(clock);
  engine_->bury();
}

}  // namespace orrery::core
