#include "execution/watchdog.h"

#include <algorithm>

#include "base/numbers.h"
#include "problem/failure.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kSafeElements = 1 << 14;  // At any pace.

// A scan slows down once it outgrows the caches, so a time is trusted only for this many times the size.
constexpr double kFarthestGuess = 64;

// NVIDIA's driver times out work on any card that can drive a display. These cannot.
bool has_no_display(const Description& device) {
  static const Names cards{"A30",   "A100", "A800", "H20",  "H100",  "H200", "H800",
                           "GH200", "B100", "B200", "B300", "GB200", "GB300"};
  const Names words = split(joined(split(device.name, '-'), " "), ' ');
  return device.driver == "NVIDIA" && std::ranges::find_first_of(words, cards) != words.end();
}

}  // namespace

double usual_watchdog_seconds(const Description& device, const std::string& system) {
  if (device.is_cpu()) return 0;
  if (!system.starts_with("Linux") || device.vendor == "AMD") return 2;
  if (device.vendor == "NVIDIA") return has_no_display(device) ? 0 : 2;
  return device.vendor == "Intel" ? 0.64 : 0.5;
}

void Watchdog::admit(const std::string& variant, std::uint64_t n,
                     const std::function<double(std::uint64_t)>& seconds_at) {
  if (seconds_ == 0 || n <= kSafeElements) return;
  Pace& pace = paces_[variant];
  if (pace.n == 0) pace = {kSafeElements, seconds_at(kSafeElements)};
  while (true) {
    const double growth = static_cast<double>(n) / static_cast<double>(pace.n);
    const double safe_growth = std::min(seconds_ / 2 / pace.seconds, kFarthestGuess);
    if (growth <= safe_growth) return;
    if (safe_growth < 2) {
      throw Failure(Status::Unsupported,
                    "a scan of {} elements took {}, so this one would take about {}, and the system may reset a GPU "
                    "that is busy for {} s; --watchdog 0 runs it anyway",
                    format_size(pace.n), format_time(pace.seconds * 1e9), format_time(growth * pace.seconds * 1e9),
                    seconds_);
    }
    const auto larger = static_cast<std::uint64_t>(static_cast<double>(pace.n) * safe_growth);
    pace = {larger, seconds_at(larger)};
  }
}

}  // namespace scanbench
