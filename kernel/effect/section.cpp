// The "orrery.effects" section of a save, as docs/snapshot-format.md describes it.

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>

#include "effect/influence.h"
#include "effect/system.h"
#include "orrery/bytes.h"
#include "support/text.h"

namespace orrery::effect {
namespace {

constexpr std::uint32_t section_version = 1;

using Terms = std::pair<std::int64_t, std::int64_t>;

Terms terms_of(Rate rate) { return {rate.numerator(), rate.denominator()}; }
Rate rate_of(Terms terms) { return {terms.first, terms.second}; }

struct SavedLayer {
  std::optional<ActorId> source;
  std::string payload;
  int strength = 0;
  Terms speed;
  Time time{};

  static auto fields(auto& self) {
    return std::tie(self.source, self.payload, self.strength, self.speed, self.time);
  }
};

struct SavedInstance {
  std::string name;
  bool is_cooldown = false;
  Pid end;
  Pid tick;
  int stacks = 0;
  /// First the one in force, whose time is what a stack lasts.
  std::vector<SavedLayer> layers;

  static auto fields(auto& self) {
    return std::tie(self.name, self.is_cooldown, self.end, self.tick, self.stacks, self.layers);
  }
};

struct SavedBearer {
  Pid clock;
  Terms own_rate;
  Terms given_rate;
  std::vector<SavedInstance> instances;

  static auto fields(auto& self) {
    return std::tie(self.clock, self.own_rate, self.given_rate, self.instances);
  }
};

SavedInstance capture(const Instance& instance, const SaveScope& scope) {
  const ActiveEffect& active = instance.active;
  SavedInstance saved{active.name,
                      instance.definition->is_cooldown,
                      active.pid,
                      instance.tick && scope.contains(instance.tick) ? instance.tick : Pid(),
                      active.stacks,
                      {{active.source, active.payload, active.strength, terms_of(instance.speed),
                        instance.duration}}};
  for (const Layer& layer : instance.weaker) {
    saved.layers.push_back(
        {layer.source, layer.payload, layer.strength, terms_of(layer.speed), layer.time});
  }
  return saved;
}

/// In a forged file the pids could be anything, such as a zone, which a dispel would then cancel.
bool makes_sense(const SavedBearer& bearer, const LoadScope& scope,
                 absl::flat_hash_set<Pid>& claimed) {
  using Item = std::optional<LoadScope::Item>;
  const auto claim = [&](Pid pid) { return claimed.insert(pid).second ? scope.find(pid) : Item(); };
  const Item clock = claim(bearer.clock);
  const auto is_own_clock = [&](Pid pid) {
    const Item inner = clock->kind == actor::actor_kind ? scope.find(pid) : Item();
    return pid == bearer.clock || (inner && inner->parent == bearer.clock && inner->kind.empty());
  };
  const auto is_own_event = [&](Pid pid, std::string_view kind) {
    const Item event = claim(pid);
    return event && !event->is_clock && event->kind == kind &&
           event->continuous == (kind == tick_kind) && is_own_clock(event->parent);
  };
  const auto sound_layer = [](const SavedLayer& layer) {
    return layer.time > Time::zero() && rate_of(layer.speed).valid() &&
           layer.payload.size() <= max_payload_bytes;
  };
  const auto sound = [&](const SavedInstance& instance) {
    return instance.stacks >= 1 && instance.stacks <= max_stacks && !instance.layers.empty() &&
           std::ranges::all_of(instance.layers, sound_layer) &&
           is_own_event(instance.end, end_kind) &&
           (!instance.tick || is_own_event(instance.tick, tick_kind));
  };
  return clock && clock->is_clock && rate_of(bearer.own_rate).valid() &&
         rate_of(bearer.given_rate).valid() && std::ranges::all_of(bearer.instances, sound);
}

absl::StatusOr<std::vector<SavedBearer>> decode(const EffectSystem& system, std::string_view bytes,
                                                const LoadScope& scope) {
  std::vector<SavedBearer> saved;
  if (bytes.empty()) return saved;
  ByteReader in(bytes);
  std::uint32_t version = 0;
  if (in.read(version) && version != section_version) {
    return absl::UnimplementedError("it needs a newer Orrery");
  }
  in.read(saved);
  absl::Status status = in.finish();
  absl::flat_hash_set<Pid> claimed;
  for (const SavedBearer& bearer : saved) {
    if (status.ok() && !makes_sense(bearer, scope, claimed)) {
      return absl::DataLossError("a target's effects are inconsistent");
    }
    for (const SavedInstance& each : bearer.instances) {
      if (!status.ok() || system.find(each.name, each.is_cooldown) != nullptr) continue;
      status =
          scope.unknown(each.end, support::cat("the ", each.is_cooldown ? "cooldown" : "effect",
                                               " ", support::quote(each.name)));
    }
  }
  if (!status.ok()) return status;
  return saved;
}

void restore(EffectSystem& system, const SavedBearer& saved, const Section::PidMap& pids) {
  const EffectSystem::Target target = system.target_at(pids(saved.clock));
  if (!target.clock) return;
  Bearer& bearer = system.instances.bearer(target.clock.pid());
  bearer.own_rate = rate_of(saved.own_rate);
  bearer.given_rate = rate_of(saved.given_rate);
  for (const SavedInstance& each : saved.instances) {
    Instance instance;
    instance.definition = system.find(each.name, each.is_cooldown);
    instance.active = {pids(each.end), each.name, target.actor, target.clock};
    instance.tick = pids(each.tick);
    if (instance.definition == nullptr || !instance.active.pid) {
      if (instance.tick) system.scheduler()->cancel(instance.tick);
      continue;
    }
    instance.active.stacks = each.stacks;
    instance.duration = each.layers.front().time;
    for (const SavedLayer& layer : each.layers) {
      instance.weaker.push_back(
          {layer.source, layer.payload, layer.strength, rate_of(layer.speed), layer.time});
    }
    instance.put_in_force(std::move(instance.weaker.front()));
    instance.weaker.erase(instance.weaker.begin());
    system.instances.add(std::move(instance));
  }
  // A definition may have changed since, or be gone.
  influence(system, target.clock.pid());
}

}  // namespace

absl::StatusOr<std::string> EffectSystem::save(const SaveScope& scope) const {
  std::vector<SavedBearer> saved;
  for (const Pid clock : scope.clocks) {
    const Bearer* const bearer = instances.find_bearer(clock);
    if (bearer == nullptr) continue;
    saved.push_back({clock, terms_of(bearer->own_rate), terms_of(bearer->given_rate), {}});
    for (const auto& each : bearer->instances) {
      if (scope.contains(each->active.pid)) saved.back().instances.push_back(capture(*each, scope));
    }
  }
  return saved.empty() ? std::string() : pack(section_version, saved);
}

absl::StatusOr<Section::Commit> EffectSystem::prepare(std::string_view bytes,
                                                      const LoadScope& scope) {
  absl::StatusOr<std::vector<SavedBearer>> saved = decode(*this, bytes, scope);
  if (!saved.ok()) return saved.status();
  return Commit([self = shared_from_this(), whole = scope.whole,
                 parsed = *std::move(saved)](const PidMap& pids) {
    const Call call(*self);
    self->untidy_ = true;
    if (whole) self->instances.remove_all();
    for (const SavedBearer& bearer : parsed) {
      if (self->scheduler() != nullptr) restore(*self, bearer, pids);
    }
  });
}

}  // namespace orrery::effect
