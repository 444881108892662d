#include "worker/measure.h"

#include <algorithm>

#include "kernel/catalog.h"
#include "results/statistics.h"
#include "worker/check.h"
#include "worker/rounds.h"

namespace scanbench {
namespace {

constexpr std::uint32_t kReproducingScans = 3;
constexpr std::size_t kPassSamples = 9;

// In scans of their own, because the timestamps between passes would add to the scan's time.
void time_passes(Lineup& lineup, Entry& entry) {
  std::vector<PassTime> passes;
  std::vector<std::vector<double>> samples;
  GpuClock* clock = lineup.rig().clock();
  if (clock != nullptr) clock->bring_up();
  for (std::size_t i = 0; i < std::min(kPassSamples, entry.row.samples_ns.size()); ++i) {
    passes = entry.runner->time_passes(lineup.group().cache);
    samples.resize(passes.size());
    for (std::size_t pass = 0; pass < passes.size(); ++pass) samples[pass].push_back(passes[pass].time_ns);
    lineup.show_life();
  }
  for (std::size_t pass = 0; pass < passes.size(); ++pass) passes[pass].time_ns = summarize(samples[pass]).median;
  entry.row.passes = passes;
}

void set_fractions_of_copy(std::vector<Row>& rows) {
  const auto copy = std::ranges::find(rows, kCopyBaseline, &Row::kernel);
  if (copy == rows.end() || !copy->measured()) return;
  for (auto& row : rows) {
    if (row.measured()) row.fraction_of_copy = row.bytes_per_second() / copy->bytes_per_second();
  }
}

}  // namespace

std::vector<Row> measure_group(Rig& rig, const Group& group) {
  Lineup lineup(rig, group);
  Checker checker(lineup);
  if (group.problem.rounds()) checker.check_fresh_data();
  checker.check_own_data();
  time_in_rounds(lineup);
  if (rig.settings.passes) {
    for (Entry* entry : lineup.live()) lineup.attempt(*entry, [&] { time_passes(lineup, *entry); });
  }
  checker.check_reproducibility(kReproducingScans);
  checker.check_fresh_data();

  std::vector<Row> rows = lineup.take_rows();
  set_fractions_of_copy(rows);
  return rows;
}

std::vector<Row> verify_group(Rig& rig, const Group& group) {
  Lineup lineup(rig, group);
  Checker checker(lineup);
  if (group.problem.rounds()) checker.check_fresh_data();
  checker.check_own_data();
  checker.check_reproducibility(rig.settings.repeat);
  for (std::uint32_t i = 0; i < rig.settings.repeat; ++i) checker.check_fresh_data();
  return lineup.take_rows();
}

}  // namespace scanbench
