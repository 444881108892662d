#include "timing/samples.h"

#include <algorithm>
#include <iterator>

#include "backend/runner.h"
#include "results/statistics.h"

namespace scanbench {
namespace {

constexpr double kTurnSeconds = 0.01;
constexpr std::uint32_t kMostSamplesInTurn = 8;

constexpr std::size_t kFewestSamples = 3;
constexpr std::size_t kMostSamples = 200;
constexpr std::size_t kRoundsToSettle = 6;  // Samples of one turn can agree for reasons that the next turn lacks.

// The widest that the median's interval may be: a fraction of it, or a few steps of the timer if that is more.
struct Precision {
  double fraction;
  double ns;
};
constexpr Precision kGoal{0.01, 64};
constexpr Precision kAcceptable{0.02, 250};

std::uint32_t scans_in_turn(double scan_seconds) {
  return static_cast<std::uint32_t>(std::clamp<double>(kTurnSeconds / scan_seconds, 1, 2 * kMostSamplesInTurn));
}

std::vector<double> device_samples(const std::vector<Turn>& turns) {
  std::vector<double> samples;
  for (const auto& turn : turns) samples.insert(samples.end(), turn.samples_ns.begin(), turn.samples_ns.end());
  return samples;
}

std::vector<double> each(const std::vector<Turn>& turns, double Turn::*figure) {
  std::vector<double> figures;
  figures.reserve(turns.size());
  for (const auto& turn : turns) figures.push_back(turn.*figure);
  return figures;
}

bool needs_host_clock(const std::vector<Turn>& turns) { return device_samples(turns).size() < kFewestSamples; }

std::vector<double> best_samples(const std::vector<Turn>& turns) {
  return needs_host_clock(turns) ? each(turns, &Turn::host_ns) : device_samples(turns);
}

bool is_precise(const std::vector<double>& samples, Precision precision) {
  const Summary summary = summarize(samples);
  return samples.size() >= kSamplesForInterval &&
         summary.high - summary.low <= std::max(precision.fraction * summary.median, precision.ns);
}

}  // namespace

std::uint32_t samples_in_turn(double scan_seconds) { return (scans_in_turn(scan_seconds) + 1) / 2; }

std::uint32_t warm_ups_for(double scan_seconds, std::uint32_t sample) {
  return std::min(1 + sample % kMostWarmUps, scans_in_turn(scan_seconds) - 1);
}

std::vector<Turn> Samples::kept() const {
  std::vector<Turn> fast;
  std::ranges::copy_if(turns_, std::back_inserter(fast), [](const Turn& turn) { return !turn.clock_can_rise; });
  return best_samples(fast).size() >= kFewestSamples ? fast : turns_;
}

double Samples::seconds() const {
  double seconds = 0;
  for (const auto& turn : turns_) seconds += turn.seconds;
  return seconds;
}

std::uint32_t Samples::scans() const {
  std::uint32_t scans = 0;
  for (const auto& turn : turns_) scans += static_cast<std::uint32_t>(turn.samples_ns.size()) + turn.dropped;
  return scans;
}

double Samples::share_done() const {
  if (enough()) return 1;
  const auto samples = static_cast<double>(std::max<std::size_t>(scans(), turns_.size()));
  const double of_time = most_seconds_ > 0 ? seconds() / most_seconds_ : 1;
  return std::min({1.0, samples / kFewestSamples, std::max(of_time, samples / kMostSamples)});
}

bool Samples::enough() const {
  const std::vector<Turn> turns = kept();
  const std::vector<double> samples = best_samples(turns);
  if (samples.size() < kFewestSamples) return false;
  if (seconds() + turns_.back().seconds > most_seconds_) return true;
  if (std::ranges::any_of(turns, &Turn::clock_can_rise)) return false;
  return samples.size() >= kMostSamples || (turns.size() >= kRoundsToSettle && is_precise(samples, kGoal));
}

Measured Samples::measured() const {
  Measured measured;
  const std::vector<Turn> turns = kept();
  measured.samples_ns = best_samples(turns);
  measured.host_ns = summarize(each(turns, &Turn::host_ns)).median;
  measured.control_ns = summarize(each(turns, &Turn::control_ns)).median;

  std::uint32_t dropped = 0;
  for (const auto& turn : turns) dropped += turn.dropped;
  if (needs_host_clock(turns)) {
    measured.warnings.push_back(
        {"host_timer", "the device gave no usable timestamps, so times run from submit to fence"});
  }
  if (dropped > 0) {
    measured.warnings.push_back(
        {"dropped_samples", fmt::format("{} samples had equal, zero, backward or wrapped timestamps", dropped)});
  }
  if (!is_precise(measured.samples_ns, kAcceptable)) {
    measured.warnings.push_back({"unsettled", measured.samples_ns.size() >= kMostSamples
                                                  ? "the median is not known to ±1%: the times vary too much"
                                                  : "the median is not known to ±1%; a longer --sample-time may help"});
  }
  return measured;
}

}  // namespace scanbench
