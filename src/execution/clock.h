// Keeps the GPU's clock up without touching its settings. An idle GPU drops its clock within seconds, and light work
// does not bring it back; the slow times then look as steady as the true ones. Only a control shader tells them apart.
#pragma once

#include <functional>
#include <limits>

namespace scanbench {

class GpuClock {
 public:
  struct Probes {
    std::function<double()> control_ns;  // The time of a shader that depends on the clock alone.
    std::function<void()> load;          // A few milliseconds of heavy work.
    std::function<double()> seconds;     // Wall time.
  };

  explicit GpuClock(Probes probes) : probes_(std::move(probes)) {}

  // Loads the device if its clock is down, and returns the control's time.
  double bring_up();
  double read_control();

  // Slower than load can make it: samples taken now are worth taking again.
  [[nodiscard]] bool can_rise(double control_ns) const;

  // Slower than the best seen, for whatever reason: the samples need a warning.
  [[nodiscard]] bool is_low(double control_ns) const;
  [[nodiscard]] double best_ns() const { return best_ns_; }

 private:
  Probes probes_;
  double best_ns_ = std::numeric_limits<double>::infinity();
  double reachable_ns_ = 0;  // Where load last brought it. A throttled device stays short of its best.
};

}  // namespace scanbench
