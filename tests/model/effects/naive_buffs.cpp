#include <algorithm>
#include <utility>

#include "model/effects/naive.h"

namespace orrery::model::effects {

ActiveEffect NaiveTarget::Buff::view() const {
  const Application& top = applications.front();
  return {.name = name_of(position),
          .source = top.source,
          .payload = top.payload,
          .stacks = stacks,
          .strength = top.strength};
}

bool NaiveTarget::has_tag(std::size_t position, std::string_view tag) const {
  return tag == name_of(position) || std::ranges::count(rules_->effects.at(position).tags, tag) > 0;
}

absl::StatusCode NaiveTarget::refusal(std::size_t position, Rate speed) const {
  const Effect& effect = rules_->effects.at(position);
  if (id_ == plain_clock && (effect.stun != Stun::none || !effect.blocks.empty() || speed == 0)) {
    return absl::StatusCode::kInvalidArgument;
  }
  for (const Buff& buff : buffs_) {
    for (const std::string& tag : rule(buff).immune_to) {
      if (has_tag(position, tag)) return absl::StatusCode::kPermissionDenied;
    }
  }
  return absl::StatusCode::kOk;
}

absl::StatusCode NaiveTarget::apply(std::size_t position, const ApplyOptions& options) {
  const Effect& effect = rules_->effects.at(position);
  const Application fresh{options.source, std::string(options.payload), options.strength,
                          options.speed.value_or(effect.speed),
                          options.duration.value_or(effect.duration).time()};
  const absl::StatusCode code = refusal(position, fresh.speed);
  if (code != absl::StatusCode::kOk) return code;
  std::vector<Buffs::iterator> same;
  for (auto each = buffs_.begin(); each != buffs_.end(); ++each) {
    const bool apart =
        effect.stacking == Stacking::by_source && each->view().source != fresh.source;
    if (each->position == position && !apart) same.push_back(each);
  }
  if (effect.stacking != Stacking::separate && !same.empty()) {
    join(*same.front(), fresh);
  } else {
    if (std::ssize(same) == effect.max_stacks) {
      if (effect.if_active == IfActive::keep) return code;
      end(std::ranges::min(same, {}, &Buff::left), EffectEnd::replaced);
    }
    buffs_.push_back({position, {fresh}, 1, fresh.left, effect.tick_every.value_or(never).time()});
    note("start ", text_of(buffs_.back().view()));
  }
  feel_effects();
  break_first(effect);
  return code;
}

void NaiveTarget::join(Buff& buff, Application fresh) {
  const Effect& effect = rule(buff);
  const ActiveEffect before = buff.view();
  buff.stacks = std::min(buff.stacks + 1, effect.max_stacks);
  if (effect.reset_ticks) buff.next_tick = effect.tick_every.value_or(never).time();
  if (effect.if_active == IfActive::strongest) {
    const auto stronger = [&](const Application& each) { return each.strength > fresh.strength; };
    const auto place = std::ranges::count_if(buff.applications, stronger);
    buff.applications.insert(buff.applications.begin() + place, fresh);
    forget_outlasted(buff);
  } else if (effect.if_active != IfActive::keep) {
    buff.stack_lasts = fresh.left;
    if (effect.if_active == IfActive::extend) fresh.left = later(fresh.left, buff.left());
    if (effect.if_active == IfActive::keep_longer) fresh.left = std::max(fresh.left, buff.left());
    buff.applications = {fresh};
  }
  note_change(buff, before);
}

void NaiveTarget::note_change(const Buff& buff, const ActiveEffect& before) {
  const ActiveEffect now = buff.view();
  if (now.stacks != before.stacks || now.strength != before.strength ||
      now.payload != before.payload) {
    note(text_of(before), " becomes ", text_of(now));
  }
}

void NaiveTarget::forget_outlasted(Buff& buff) {
  std::vector<Application> kept;
  for (const Application& each : buff.applications) {
    if (kept.empty() || each.left > kept.back().left) kept.push_back(each);
  }
  buff.applications = kept;
}

// The weaker applications outlast the one in force by as much as before.
void NaiveTarget::reschedule(Buff& buff, Time left) {
  const Time old = buff.left();
  for (Application& each : buff.applications) {
    if (each.left != never) each.left += left - old;
  }
  buff.applications.front().left = left;
}

void NaiveTarget::run_out(Buffs::iterator buff) {
  const ActiveEffect before = buff->view();
  if (buff->applications.size() > 1) {
    buff->applications.erase(buff->applications.begin());
  } else if (rule(*buff).expire_singly && buff->stacks > 1) {
    --buff->stacks;
    buff->applications.front().left = buff->stack_lasts;
  } else {
    end(buff, EffectEnd::expired);
    return;
  }
  note_change(*buff, before);
}

void NaiveTarget::end(Buffs::iterator buff, EffectEnd why) {
  note("end ", static_cast<int>(why), " ", text_of(buff->view()));
  buffs_.erase(buff);
}

std::size_t NaiveTarget::dispel(const EffectFilter& filter) {
  const auto chosen = [&](const Application& each) {
    return !filter.source || each.source == filter.source;
  };
  std::size_t count = 0;
  for (auto next = buffs_.begin(); next != buffs_.end();) {
    const auto buff = next++;
    if (!filter.tag.empty() && !has_tag(buff->position, filter.tag)) continue;
    if (std::ranges::none_of(buff->applications, chosen)) continue;
    ++count;
    if (std::ranges::all_of(buff->applications, chosen)) {
      end(buff, EffectEnd::dispelled);
    } else {
      const ActiveEffect before = buff->view();
      std::erase_if(buff->applications, chosen);
      note_change(*buff, before);
    }
  }
  return count;
}

}  // namespace orrery::model::effects
