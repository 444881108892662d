#include "timing/measure.h"

#include <algorithm>
#include <set>

#include "results/statistics.h"
#include "timing/rounds.h"
#include "verify/check.h"

namespace scanbench {
namespace {

constexpr std::uint32_t kReproducingScans = 3;
constexpr std::size_t kPassSamples = 9;
constexpr std::size_t kEmptySamples = 5;

// A reduction only reads, which some memory does a little faster than it copies.
constexpr double kMostCredibleFraction = 1.5;

// In scans of their own, because the timestamps between passes would add to the scan's time.
void time_passes(GroupRun& group, CaseRun& run, Measured& measured) {
  std::vector<PassTime>& passes = measured.passes;
  std::vector<std::vector<double>> samples;
  GpuClock* clock = group.worker().clock();
  if (clock != nullptr) clock->bring_up();
  for (std::size_t i = 0; i < std::min(kPassSamples, measured.samples_ns.size()); ++i) {
    passes = run.runner->time_passes(group.workload().cache);
    samples.resize(passes.size());
    for (std::size_t pass = 0; pass < passes.size(); ++pass) samples[pass].push_back(passes[pass].time_ns);
    group.announcer().show_life();
  }
  for (std::size_t pass = 0; pass < passes.size(); ++pass) passes[pass].time_ns = summarize(samples[pass]).median;
}

// CUDA's events and Vulkan's timestamps each add something of their own to a time.
void check_timers(GroupRun& group) {
  std::set<std::string> timers;
  for (const CaseRun* run : group.live()) timers.insert(run->runner->facts.timer);
  timers.erase("");
  if (timers.size() < 2) return;
  group.attempt_each([&](CaseRun& run) {
    std::vector<double> samples;
    for (std::size_t i = 0; i < kEmptySamples; ++i) {
      if (const auto ns = run.runner->time_nothing(group.workload().cache)) samples.push_back(*ns);
    }
    if (!samples.empty()) run.measured.value().empty_ns = summarize(samples).median;
  });
}

// Runs `work` as the next `share` of the group's.
void in_stage(GroupRun& group, const char* name, double share, const std::function<void()>& work) {
  const Stage stage(group.announcer(), share, name);
  work();
}

std::vector<CaseResult> check_and_time(Worker& worker, const Group& order) {
  GroupRun group(worker, order);
  Checker checker(group);
  const bool rounds = group.workload().problem.rounds();
  const double check_share = rounds ? 0.17 : 0.21;
  in_stage(group, "checking", (rounds ? 2 : 1) * check_share, [&] { checker.check_up_to_own_data(); });
  in_stage(group, "timing", 0.97 - (rounds ? 3 : 2) * check_share, [&] {
    time_in_rounds(group);
    check_timers(group);
    if (worker.settings.passes)
      group.attempt_each([&](CaseRun& run) { time_passes(group, run, run.measured.value()); });
    checker.check_reproducibility(kReproducingScans);
  });
  in_stage(group, "checking again", check_share, [&] { checker.check_fresh_data(); });
  return group.rows();
}

}  // namespace

void warn_of_incredible_rates(std::vector<CaseResult>& rows) {
  for (CaseResult& row : rows) {
    auto* measured = std::get_if<Measured>(&row.outcome);
    if (measured == nullptr || row.id.cache != Cache::Cold || row.id.role() != Role::Scan) continue;
    const double fraction = measured->fraction_of_copy.value_or(0);
    if (fraction <= kMostCredibleFraction) continue;
    measured->warnings.push_back(
        {"faster_than_copy", fmt::format("{:.1f} times the rate of a copy, from a cold cache: does it skip work, or "
                                         "does the cache outlast the eviction (--evict-mib)?",
                                         fraction)});
  }
}

std::vector<CaseResult> measure_group(Worker& worker, Conformance& conformance, const Group& order) {
  std::vector<CaseResult> rows = check_and_time(worker, order);
  // Last, so that a fault is shown at the size that was asked for if it can be, and the arrays are free again.
  const Stage stage(worker.announcer, 1, "checking small sizes");
  conformance.screen(order, rows);
  set_fractions_of_copy(rows);
  warn_of_incredible_rates(rows);
  return rows;
}

}  // namespace scanbench
