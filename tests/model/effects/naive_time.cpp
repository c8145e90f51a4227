#include <algorithm>
#include <iterator>

#include "model/effects/naive.h"

namespace orrery::model::effects {

void NaiveTarget::play(const Operation& operation, Lines& lines) {
  using Verb = Operation::Verb;
  if (operation.target == id_ && operation.verb == Verb::come_or_go) away_ = !away_;
  const Time end = now_ + (operation.verb == Verb::run ? operation.time : Time::zero());
  if (away_) {
    now_ = end;
    return;
  }
  if (operation.target == id_) change(operation);
  for (do_what_is_due(); now_ < end && certain_; do_what_is_due()) {
    Time span = end - now_;
    for_each_countdown([&](const Time& left, Rate pace) {
      if (pace == 0) return;
      const Time up = left * pace.denominator() + Time(pace.numerator() - 1);
      span = std::min(span, up / pace.numerator());
    });
    pass(span);
  }
  look();
  std::ranges::move(lines_, std::back_inserter(lines));
  lines_.clear();
}

void NaiveTarget::change(const Operation& operation) {
  using Verb = Operation::Verb;
  const Verb verb = operation.verb;
  const std::size_t position = operation.position;
  if (verb == Verb::apply) {
    note("gives ", static_cast<int>(apply(position, operation.options)));
  } else if (verb == Verb::dispel) {
    note("gives ", dispel(operation.filter));
  } else if (verb == Verb::cancel && !buffs_.empty()) {
    end(buffs_.begin(), EffectEnd::dispelled);
  } else if (verb == Verb::reschedule && !buffs_.empty()) {
    reschedule(buffs_.front(), operation.time);
  } else if (verb == Verb::set_speed && id_ != plain_clock) {
    speed_ = operation.speed;
  } else if (verb == Verb::submit && id_ != plain_clock) {
    note("gives ", static_cast<int>(submit(position)));
  } else if (verb == Verb::use_cooldown) {
    const bool ready = has_charge(position);
    if (ready) take_charge(position);
    note("gives ", ready ? 0 : static_cast<int>(absl::StatusCode::kUnavailable));
  } else if (verb == Verb::shorten_cooldown) {
    note("gives ", shorten(position, operation.time) ? 1 : 0);
  }
}

Rate NaiveTarget::rate() const {
  Rate rate(speed_, 100);
  for (const Buff& buff : buffs_) {
    const Rate factor = buff.applications.front().speed;
    for (int stack = 0; stack < buff.stacks; ++stack) {
      rate = {rate.numerator() * factor.numerator(), rate.denominator() * factor.denominator()};
    }
  }
  return rate;
}

void NaiveTarget::for_each_countdown(const std::function<void(Time&, Rate)>& use) {
  const Rate own = rate();
  // Beyond this, a time multiplied by a term might overflow.
  certain_ = certain_ && std::max(own.numerator(), own.denominator()) < 100'000;
  const auto count = [&](Time& left, bool actor_pace) {
    if (certain_ && left != never && left > Time::zero()) {
      use(left, actor_pace || id_ == plain_clock ? own : Rate());
    }
  };
  for (Buff& buff : buffs_) {
    for (Application& each : buff.applications) count(each.left, rule(buff).actor_pace);
    count(buff.next_tick, rule(buff).actor_pace);
  }
  for (std::size_t at = 0; at < charges_.size(); ++at) {
    count(charges_.at(at).next, rules_->cooldowns.at(at).actor_pace);
  }
  count(owed_, true);
  if (doing_ == Doing::wind_up) count(orders_.front().left, true);
}

void NaiveTarget::pass(Time span) {
  now_ += span;
  for_each_countdown([&](Time& left, Rate pace) {
    const Time work = span * pace.numerator();
    left -= work / pace.denominator();
    certain_ = certain_ && work % pace.denominator() == Time::zero() && left >= Time::zero();
  });
  // The kernel's clock would keep a fraction of a microsecond, even with nothing on it.
  certain_ = certain_ && span * rate().numerator() % rate().denominator() == Time::zero();
}

void NaiveTarget::do_what_is_due() {
  const bool frozen = rate() == 0;
  for (Buff& buff : buffs_) {
    if (buff.next_tick != Time::zero()) continue;
    buff.next_tick = rule(buff).tick_every.value_or(never).time();
    note("tick ", text_of(buff.view()));
  }
  int ends = 0;
  for (auto next = buffs_.begin(); next != buffs_.end();) {
    const auto buff = next++;
    if (buff->left() != Time::zero()) continue;
    ++ends;
    run_out(buff);
  }
  for (std::size_t at = 0; at < charges_.size(); ++at) {
    if (charges_.at(at).next != Time::zero()) continue;
    ++ends;
    shorten(at, Time::zero());
  }
  // A step that a freeze has put off may come between the thaw and another end of its instant.
  if (frozen && rate() != 0 && ends > 1 && !orders_.empty()) certain_ = false;
  while (rate() != 0 && take_step()) {
  }
}

void NaiveTarget::look() {
  note("rate ", rate().numerator(), "/", rate().denominator());
  int place = 0;
  for (const Buff& buff : buffs_) {
    note("has ", place++, " ", text_of(buff.view()), " for ", buff.left().count());
  }
  for (std::size_t at = 0; at < charges_.size(); ++at) {
    const Charges& its = charges_.at(at);
    note("cooldown ", at, " has ", rules_->cooldowns.at(at).charges - its.missing, " for ",
         its.missing > 0 ? its.next.count() : 0);
  }
  if (id_ != plain_clock) note("state ", static_cast<int>(state()), " with ", orders_.size());
}

}  // namespace orrery::model::effects
