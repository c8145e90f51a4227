#include "routes.h"

#include "suite.h"
#include "targets.h"

namespace bench {
namespace {

template <class Load>
void add_route(const std::string& name, Effort effort) {
  for (const std::int64_t size : sizes) {
    add_workload<Load>("route/" + name, size, pulse_delays(), effort);
  }
}

}  // namespace

void add_route_benchmarks(Effort effort) {
  add_route<BaselineRoute>("baseline", effort);
  add_route<ClosureRoute>("closure", effort);
  add_route<ConfinedRoute>("confined", effort);
  add_route<ClockRoute>("clock", effort);
  add_route<NamedRoute>("named", effort);
  add_route<KindRoute>("kind", effort);
  add_route<TypedRoute>("typed", effort);
  add_route<CRoute>("c", effort);
  add_route<OwnedRoute>("owned", effort);
}

}  // namespace bench
