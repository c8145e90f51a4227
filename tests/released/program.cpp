#include "released/program.h"

#include <stdexcept>

#include "released/operations.h"

namespace orrery::released {
namespace {

constexpr int fuel_for_a_step = 24;
constexpr int calls_for_a_step = 120;
constexpr int max_depth = 4;
/// Far more than the fuel of a few steps can use.
constexpr std::uint32_t low_zero_delay_limit = 400;

/// Notes the library's own events too.
class Witness final : public Observer {
 public:
  explicit Witness(Program& p) : Observer(p.scheduler()), p_(p) {}

 private:
  void before_event(const Event& event) override {
    p_.running = {event.pid(), std::string(event.name())};
    p_.note("before", event.pid(), event.name(), event.payload(), event.clock(), event.now(),
            event.scheduler().now());
  }
  void after_event(const Event& event) override {
    p_.running = {};
    p_.note("after", event.pid());
  }
  void on_input(const Input& input) override { p_.note("saw_input", input.kind, input.payload); }
  void on_error(const absl::Status& error) override {
    if (!p_.expecting_limit && !p_.closing) p_.note("saw_error", error);
  }

  Program& p_;
};

void make_operation(Program& p, From here) {
  const auto weight_of = [here](const Operation& each) {
    return each.from <= here ? each.weight : 0;
  };
  int total = 0;
  for (const Operation& each : p.menu) total += weight_of(each);
  int roll = p.dice.below(total);
  for (const Operation& each : p.menu) {
    roll -= weight_of(each);
    if (roll >= 0) continue;
    each.make(p);
    return;
  }
}

void handle_error(Program& p, const absl::Status& error) {
  if (p.expecting_limit) return;
  const Override handling(p.in_error_handler, true);
  p.called("error", error);
}

}  // namespace

Program::Program(const Setting& chosen, Menu operations, std::ostream* lines)
    : setting(chosen), menu(std::move(operations)), dice(chosen.seed), transcript(lines) {}

void Program::react() {
  if (--calls_left < 0) scheduler().stop();
  if (depth >= max_depth) return;
  const Override deeper(depth, depth + 1);
  while (fuel > 0 && dice.below(100) < setting.eagerness) {
    --fuel;
    make_operation(*this, in_error_handler ? From::anywhere : From::not_error_handler);
  }
}

void Program::step() {
  fuel = fuel_for_a_step;
  calls_left = calls_for_a_step + setting.crowd / 2;
  make_operation(*this, From::outside);
}

bool Program::sometimes(int times) {
  if (fuel <= 0 || !dice.one_in(times)) return false;
  --fuel;
  return true;
}

bool Program::blunders() { return !in_error_handler && dice.one_in(60); }

void Program::maybe_throw() {
  if (closing || in_error_handler || !sometimes(40)) return;
  note("throw");
  throw std::runtime_error("on purpose");
}

std::unique_ptr<World> Program::replace_world() {
  SchedulerOptions options{
      .on_error = [this](const absl::Status& error) { handle_error(*this, error); },
      .shuffle_ties = setting.shuffle_ties};
  if (setting.runaway) options.zero_delay_limit = low_zero_delay_limit;
  std::unique_ptr<World> old = std::exchange(world, std::make_unique<World>(std::move(options)));
  for (const std::string_view kind : kind_names) define_kind(*this, kind);
  define_kind(*this, input_kind);
  if (setting.observed) observe();
  if (setting.has_actors()) open_actors(*this, old == nullptr || !dice.one_in(6));
  if (setting.has_layers()) open_game_clock(*this);
  return old;
}

void Program::destroy(std::unique_ptr<World> doomed) {
  const Override quiet(closing, true);
  doomed.reset();
}

void Program::observe() {
  world->observer = std::make_unique<Witness>(*this);
  world->fingerprint = std::make_unique<Fingerprint>(scheduler());
}

}  // namespace orrery::released
