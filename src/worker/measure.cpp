#include "worker/measure.h"

#include <algorithm>

#include "results/statistics.h"
#include "worker/check.h"
#include "worker/rounds.h"

namespace scanbench {
namespace {

constexpr std::uint32_t kReproducingScans = 3;
constexpr std::size_t kPassSamples = 9;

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

// Runs `work` as the next `share` of the group's.
void in_stage(GroupRun& group, const char* name, double share, const std::function<void()>& work) {
  const Stage stage(group.announcer(), share, name);
  work();
}

}  // namespace

std::vector<Row> measure_group(Worker& worker, const Group& order) {
  GroupRun group(worker, order);
  Checker checker(group);
  const bool rounds = group.workload().problem.rounds();
  const double check_share = rounds ? 0.18 : 0.22;
  if (rounds) in_stage(group, "checking", check_share, [&] { checker.check_fresh_data(); });
  in_stage(group, "checking", check_share, [&] { checker.check_own_data(); });
  in_stage(group, "timing", 1 - (rounds ? 3 : 2) * check_share, [&] {
    time_in_rounds(group);
    if (worker.settings.passes)
      group.attempt_each([&](CaseRun& run) { time_passes(group, run, run.measured.value()); });
    checker.check_reproducibility(kReproducingScans);
  });
  in_stage(group, "checking again", 1, [&] { checker.check_fresh_data(); });

  std::vector<Row> rows = group.rows();
  set_fractions_of_copy(rows);
  return rows;
}

std::vector<Row> verify_group(Worker& worker, const Group& order) {
  GroupRun group(worker, order);
  Checker checker(group);
  const bool rounds = group.workload().problem.rounds();
  const double share = 1.0 / (worker.settings.repeat + (rounds ? 3 : 1));
  if (rounds) in_stage(group, "checking", share, [&] { checker.check_fresh_data(); });
  in_stage(group, "checking", share, [&] { checker.check_own_data(); });
  in_stage(group, "checking", rounds ? share : 0, [&] { checker.check_reproducibility(worker.settings.repeat); });
  for (std::uint32_t i = 0; i < worker.settings.repeat; ++i) {
    in_stage(group, "checking", share, [&] { checker.check_fresh_data(); });
  }
  return group.rows();
}

}  // namespace scanbench
