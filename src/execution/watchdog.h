// Keeps scans short enough for the system's watchdog, which resets a GPU that is busy with one submission for too long.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "device/description.h"

namespace scanbench {

// What the system is taken to allow, from os_description(). 0 where it has no watchdog.
double usual_watchdog_seconds(const Description& device, const std::string& system);

class Watchdog {
 public:
  // With 0 seconds it admits everything.
  explicit Watchdog(double seconds) : seconds_(seconds) {}

  // Throws an `unsupported` Failure if a scan of n might take over half the watchdog's time. It finds out by timing
  // ever larger scans of the variant, each of which the one before has shown to be safe.
  void admit(const std::string& variant, std::uint64_t n, const std::function<double(std::uint64_t)>& seconds_at);

 private:
  struct Pace {
    std::uint64_t n = 0;
    double seconds = 0;
  };

  double seconds_;
  std::map<std::string, Pace> paces_;  // The largest scan of each variant so far.
};

}  // namespace scanbench
