#include <algorithm>

#include "model/effects/naive.h"

namespace orrery::model::effects {

using Code = absl::StatusCode;

bool NaiveTarget::stunned() const {
  return std::ranges::any_of(buffs_, [&](const Buff& it) { return rule(it).stun != Stun::none; });
}

bool NaiveTarget::blocked(const CommandRule& command) const {
  return std::ranges::any_of(
      buffs_, [&](const Buff& it) { return std::ranges::count(rule(it).blocks, command.tag) > 0; });
}

bool NaiveTarget::has_charge(std::size_t cooldown) const {
  return charges_.at(cooldown).missing < rules_->cooldowns.at(cooldown).charges;
}

Code NaiveTarget::verdict(const CommandRule& command, bool may_wait) const {
  if (blocked(command)) return Code::kFailedPrecondition;
  for (const std::size_t cooldown : command.cooldowns) {
    const bool waits = may_wait && rules_->cooldowns.at(cooldown).wait;
    if (!has_charge(cooldown) && !waits) return Code::kUnavailable;
  }
  return Code::kOk;
}

bool NaiveTarget::first_lacks_charge() const {
  return std::ranges::any_of(first().cooldowns, [&](std::size_t cooldown) {
    return rules_->cooldowns.at(cooldown).wait && !has_charge(cooldown);
  });
}

Readiness::State NaiveTarget::state() const {
  using State = Readiness::State;
  if (stunned()) return State::stunned;
  if (doing_ == Doing::waiting_for_charge || doing_ == Doing::woken) return State::held_back;
  if (owed_ > Time::zero()) return State::recovery;
  return !orders_.empty() && orders_.front().started ? State::wind_up : State::ready;
}

void NaiveTarget::take_charge(std::size_t cooldown) {
  Charges& its = charges_.at(cooldown);
  if (its.missing++ == 0) its.next = rules_->cooldowns.at(cooldown).duration.time();
}

bool NaiveTarget::shorten(std::size_t cooldown, Time by) {
  Charges& its = charges_.at(cooldown);
  if (its.missing == 0) return false;
  for (; its.missing > 0 && by >= its.next; --its.missing) {
    by -= its.next;
    its.next = rules_->cooldowns.at(cooldown).duration.time();
  }
  its.next = its.missing == 0 ? never : its.next - by;
  feel_effects();
  return true;
}

Code NaiveTarget::submit(std::size_t position) {
  if (orders_.size() == queue_cap) return Code::kResourceExhausted;
  const CommandRule& command = rules_->commands.at(position);
  const Code code = verdict(command, /*may_wait=*/true);
  if (code != Code::kOk) return code;
  orders_.push_back({position, command.wind_up});
  if (doing_ == Doing::nothing) go_on();
  return code;
}

void NaiveTarget::go_on() {
  doing_ = stunned() || owed_ > Time::zero() ? Doing::pause : Doing::nothing;
  if (doing_ == Doing::nothing && !orders_.empty()) start_first();
}

void NaiveTarget::start_first() {
  if (const Code code = verdict(first(), /*may_wait=*/true); code != Code::kOk) {
    end_first(Outcome::failed, code);
    doing_ = Doing::pause;
  } else if (first_lacks_charge()) {
    doing_ = Doing::waiting_for_charge;
  } else {
    orders_.front().started = true;
    doing_ = Doing::wind_up;
  }
}

void NaiveTarget::execute_first() {
  const Code code = verdict(first(), /*may_wait=*/false);
  for (const std::size_t cooldown : first().cooldowns) {
    if (code == Code::kOk) take_charge(cooldown);
  }
  owed_ = first().recovery;
  end_first(code == Code::kOk ? Outcome::succeeded : Outcome::failed, code);
  go_on();
}

void NaiveTarget::end_first(Outcome outcome, Code why) {
  note("command ", name_of(orders_.front().position), " ", static_cast<int>(outcome), " ",
       static_cast<int>(why));
  orders_.pop_front();
}

void NaiveTarget::feel_effects() {
  if (stunned()) doing_ = Doing::pause;
  if (doing_ == Doing::waiting_for_charge && !first_lacks_charge()) doing_ = Doing::woken;
}

void NaiveTarget::break_first(const Effect& effect) {
  if (orders_.empty() || !orders_.front().started) return;
  if (effect.stun == Stun::cancel) {
    end_first(Outcome::cancelled, Code::kOk);
  } else if (blocked(first())) {
    end_first(Outcome::failed, Code::kFailedPrecondition);
    if (doing_ != Doing::pause) go_on();
  }
}

bool NaiveTarget::take_step() {
  if (doing_ == Doing::woken || (doing_ == Doing::pause && !stunned() && owed_ == Time::zero())) {
    go_on();
  } else if (doing_ == Doing::wind_up && orders_.front().left == Time::zero()) {
    execute_first();
  } else {
    return false;
  }
  return true;
}

}  // namespace orrery::model::effects
