#include "execution/clock.h"

#include <algorithm>

namespace scanbench {
namespace {

constexpr double kTolerance = 1.02;

// A low clock can hold steady for a third of a second under full load, so agreement among samples proves nothing.
constexpr double kSteadySeconds = 0.8;
constexpr double kMostSeconds = 5;

}  // namespace

double GpuClock::read_control() {
  const double control_ns = probes_.control_ns();
  best_ns_ = std::min(best_ns_, control_ns);
  return control_ns;
}

double GpuClock::bring_up() {
  double control_ns = read_control();
  if (!can_rise(control_ns)) return control_ns;

  const bool top_is_known = reachable_ns_ > 0;
  const double start = probes_.seconds();
  double last_rise = start;
  double level_ns = control_ns;
  for (double now = start; now - last_rise < kSteadySeconds && now - start < kMostSeconds; now = probes_.seconds()) {
    probes_.load();
    control_ns = read_control();
    if (control_ns * kTolerance < level_ns) {
      level_ns = control_ns;
      last_rise = now;
    }
    if (top_is_known && !is_low(control_ns)) break;
  }
  reachable_ns_ = std::min(level_ns, control_ns);
  return control_ns;
}

bool GpuClock::can_rise(double control_ns) const { return control_ns > reachable_ns_ * kTolerance; }

bool GpuClock::is_low(double control_ns) const { return control_ns > best_ns_ * kTolerance; }

}  // namespace scanbench
