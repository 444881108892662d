#include "results/change.h"

#include <algorithm>
#include <cmath>

#include "results/statistics.h"

namespace scanbench {
namespace {

// Where its memory happens to lie moves a short case by up to this much from one process to the next, so smaller
// changes are never called.
constexpr double kNoiseFloorNs = 300;

constexpr double kRisk = 0.05;
constexpr std::size_t kFirstLook = 3;  // Processes a side.

// A case may be judged again after each further pair of processes. These shares of the risk add up to 1.
double share_of_look(std::size_t processes) {
  const auto look = static_cast<double>(std::max(processes, kFirstLook));
  return (kFirstLook - 1) / (look * (look - 1));
}

// `sure` must clear the threshold for an alarm, and `likely` must lie within it for `same`. A wrong `same` takes a
// slowdown in that very case, while any case can raise a false alarm, so only `sure` widens with their number.
struct Evidence {
  double base_ns;
  double new_ns;
  Interval sure;
  Interval likely;
};

// With one process a side, only its samples tell how much it varies.
Evidence from_samples(const Measured& base, const Measured& changed) {
  const Summary before = summarize(base.samples_ns);
  const Summary after = summarize(changed.samples_ns);
  const Interval ratio{after.low / before.high, after.high / before.low};
  return {before.median, after.median, ratio, ratio};
}

Evidence from_processes(const std::vector<double>& base, const std::vector<double>& changed, std::size_t cases) {
  const double risk = kRisk * share_of_look(std::min(base.size(), changed.size()));
  return {geometric_mean(base), geometric_mean(changed),
          ratio_interval(base, changed, risk / static_cast<double>(cases)), ratio_interval(base, changed, risk)};
}

void judge_times(const Measured& base, const Measured& changed, const Criteria& criteria, Change& change) {
  const std::vector<double> before = base.process_times();
  const std::vector<double> after = changed.process_times();
  const std::size_t fewer = std::min(before.size(), after.size());
  change.processes = before.size() + after.size();
  const Evidence evidence =
      change.processes > 2 ? from_processes(before, after, criteria.cases) : from_samples(base, changed);
  change.base_ns = evidence.base_ns;
  change.new_ns = evidence.new_ns;

  const double margin = std::max(criteria.threshold, kNoiseFloorNs / evidence.base_ns);
  const bool moved = evidence.sure.low > 1 + margin || evidence.sure.high < 1 - margin;
  change.not_slower = fewer >= criteria.processes_for_same && evidence.likely.high <= 1 + margin;
  if (moved && fewer >= criteria.processes_for_change) {
    change.verdict = evidence.sure.low > 1 ? Verdict::Slower : Verdict::Faster;
  } else if (!change.not_slower || evidence.likely.low < 1 - margin) {
    change.verdict = Verdict::Inconclusive;
    change.note =
        moved || fewer < criteria.processes_for_same ? "too few rounds to be sure" : "the interval spans the threshold";
  }
  const Interval& shown = change.verdict == Verdict::Same ? evidence.likely : evidence.sure;
  change.ratio_low = shown.low;
  change.ratio_high = shown.high;

  for (const Measured* side : {&base, &changed}) {
    if (std::ranges::count(side->warnings, "low_clock", &Warning::code) > 0) {
      change.note = fmt::format("the {} run's clock was low", side == &base ? "base" : "new");
    }
  }
}

}  // namespace

const Names& names_of(Verdict /*tag*/) {
  static const Names names{"slower", "failed", "missing", "inconclusive", "faster", "same", "added", "unmeasured"};
  return names;
}

Change judge(const CaseResult* base, const CaseResult* changed, const Criteria& criteria) {
  const Case& id = (changed != nullptr ? changed : base)->id;
  Change change{.name = id.name(), .role = id.role()};
  if (base != nullptr) change.base_ns = base->median_ns();
  if (changed != nullptr) change.new_ns = changed->median_ns();
  if (changed != nullptr && changed->failure() != nullptr) {
    change.status = changed->failure()->status;
    change.note = in_brief(*changed->failure());
  }
  const bool fails_now = changed != nullptr && changed->failed();
  change.fails_on_both = fails_now && base != nullptr && base->failed();
  if (base != nullptr && changed != nullptr && change.compared()) {
    judge_times(*base->measured(), *changed->measured(), criteria, change);
  } else if (fails_now && !change.fails_on_both) {
    change.verdict = Verdict::Failed;
  } else if (change.base_ns > 0) {
    change.verdict = Verdict::Missing;
  } else {
    change.verdict = change.new_ns > 0 ? Verdict::Added : Verdict::Unmeasured;
  }
  if (!change.gates() && change.verdict <= Verdict::Inconclusive) {
    change.note += std::string(change.note.empty() ? "" : "; ") + "cpu never fails a gate";
  }
  return change;
}

// Some machines give each process one of two steady times. If every process of one side draws the one, and every
// process of the other side the other, that looks like a change with no noise at all. With k processes a side its
// chance is at most 1 in 4^k, which must be small for all the cases together.
Criteria criteria_for_rounds(double threshold, std::size_t cases) {
  const double enough = std::log(2 * static_cast<double>(cases) / kRisk) / std::log(4);
  return {threshold, cases, kFirstLook, std::max(kFirstLook + 1, static_cast<std::size_t>(std::ceil(enough)))};
}

}  // namespace scanbench
