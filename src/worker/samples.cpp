#include "worker/samples.h"

#include <algorithm>
#include <iterator>

#include "results/statistics.h"
#include "scan/runner.h"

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

std::uint32_t lead_in_for(double scan_seconds, std::uint32_t sample) {
  return std::min(1 + sample % kLongestLeadIn, scans_in_turn(scan_seconds) - 1);
}

std::vector<Turn> Samples::kept() const {
  std::vector<Turn> fast;
  std::ranges::copy_if(turns_, std::back_inserter(fast), [](const Turn& turn) { return !turn.clock_can_rise; });
  return best_samples(fast).size() >= kFewestSamples ? fast : turns_;
}

bool Samples::enough() const {
  const std::vector<Turn> turns = kept();
  const std::vector<double> samples = best_samples(turns);
  if (samples.size() < kFewestSamples) return false;
  double seconds = 0;
  for (const auto& turn : turns_) seconds += turn.seconds;
  if (seconds + turns_.back().seconds > most_seconds_) return true;
  if (std::ranges::any_of(turns, &Turn::clock_can_rise)) return false;
  return samples.size() >= kMostSamples || (turns.size() >= kRoundsToSettle && is_precise(samples, kGoal));
}

void Samples::write_to(Row& row) const {
  const std::vector<Turn> turns = kept();
  row.samples_ns = best_samples(turns);
  row.host_ns = summarize(each(turns, &Turn::host_ns)).median;
  row.control_ns = summarize(each(turns, &Turn::control_ns)).median;

  std::uint32_t dropped = 0;
  for (const auto& turn : turns) dropped += turn.dropped;
  if (needs_host_clock(turns)) {
    row.warnings.push_back({"host_timer", "the device gave no usable timestamps, so times run from submit to fence"});
  } else if (dropped > 0) {
    row.warnings.push_back(
        {"dropped_samples", fmt::format("{} samples had equal, zero or backward timestamps", dropped)});
  }
  if (!is_precise(row.samples_ns, kAcceptable)) {
    row.warnings.push_back({"unsettled", row.samples_ns.size() >= kMostSamples
                                             ? "the median is not known to ±1%: the times vary too much"
                                             : "the median is not known to ±1%; a longer --sample-time may help"});
  }
}

}  // namespace scanbench
