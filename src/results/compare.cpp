#include "results/compare.h"

#include <algorithm>
#include <map>

#include "notation/error.h"
#include "results/statistics.h"

namespace scanbench {
namespace {

// Where its memory happens to lie moves a short case by up to this much from one process to the next. Samples from
// one process cannot show that, so smaller changes are never called.
constexpr double kNoiseFloorNs = 300;

std::string key_of(Case id, bool ignore_params) {
  if (ignore_params) id.params.clear();
  return id.name();
}

// Of several rows for one key, a failure must not hide behind a pass.
bool outranks(const Row& row, const Row& other) {
  if (row.failed() != other.failed()) return row.failed();
  return row.measured() != nullptr && (other.measured() == nullptr || row.median_ns() < other.median_ns());
}

struct Pair {
  const Row* base = nullptr;
  const Row* changed = nullptr;
};

void judge_times(const Row& base, const Row& changed, double threshold, Change& change) {
  const Summary before = summarize(base.measured()->samples_ns);
  const Summary after = summarize(changed.measured()->samples_ns);
  change.ratio_low = after.low / before.high;
  change.ratio_high = after.high / before.low;
  const double margin = std::max(threshold, kNoiseFloorNs / before.median);
  if (change.ratio_low > 1 + margin) {
    change.verdict = Verdict::Slower;
  } else if (change.ratio_high < 1 - margin) {
    change.verdict = Verdict::Faster;
  } else if (change.ratio_high > 1 + margin || change.ratio_low < 1 - margin) {
    change.verdict = Verdict::Inconclusive;
    change.note = "the interval spans the threshold";
  }
  for (const Row* row : {&base, &changed}) {
    if (std::ranges::count(row->measured()->warnings, "low_clock", &Warning::code) > 0) {
      change.note = fmt::format("the {} run's clock was low", row == &base ? "base" : "new");
    }
  }
}

Change judge(const std::string& name, const Pair& pair, double threshold) {
  Change change{name};
  if (pair.base != nullptr) change.base_ns = pair.base->median_ns();
  if (pair.changed != nullptr) change.new_ns = pair.changed->median_ns();
  if (pair.changed != nullptr && pair.changed->failure() != nullptr) {
    change.note = in_brief(*pair.changed->failure());
  }
  const bool failed_before = pair.base != nullptr && pair.base->failed();
  if (pair.base != nullptr && pair.changed != nullptr && change.compared()) {
    judge_times(*pair.base, *pair.changed, threshold, change);
  } else if (pair.changed != nullptr && pair.changed->failed() && !failed_before) {
    change.verdict = Verdict::Failed;
  } else if (change.base_ns > 0) {
    change.verdict = Verdict::Missing;
  } else {
    change.verdict = change.new_ns > 0 ? Verdict::Added : Verdict::Unmeasured;
  }
  return change;
}

}  // namespace

const Names& names_of(Verdict /*tag*/) {
  static const Names names{"slower", "failed", "missing", "inconclusive", "faster", "same", "added", "unmeasured"};
  return names;
}

std::size_t Comparison::count(Verdict verdict) const { return std::ranges::count(changes, verdict, &Change::verdict); }

int Comparison::exit_code() const {
  if (std::ranges::any_of(changes, &Change::counts_against)) return kFailed;
  return strict && count(Verdict::Inconclusive) > 0 ? kInconclusive : kPassed;
}

std::vector<Change> compare_rows(const std::vector<Row>& base, const std::vector<Row>& changed, double threshold,
                                 bool ignore_params) {
  Names order;
  std::map<std::string, Pair> pairs;
  for (const auto& [rows, side] : {std::pair(&base, &Pair::base), std::pair(&changed, &Pair::changed)}) {
    for (const Row& row : *rows) {
      const auto [pair, is_new] = pairs.try_emplace(key_of(row.id, ignore_params));
      if (is_new) order.push_back(pair->first);
      const Row*& place = pair->second.*side;
      if (place == nullptr || outranks(row, *place)) place = &row;
    }
  }

  std::map<std::string, Change> controls;
  bool shares_a_case = false;
  for (const auto& [name, pair] : pairs) {
    if (pair.base == nullptr || pair.changed == nullptr) continue;
    if (pair.base->id.role() == Role::Copy) controls[pair.base->id.its_copy().name()] = judge(name, pair, threshold);
    shares_a_case = shares_a_case || pair.base->id.role() != Role::Copy;
  }
  // Every run has copy rows, so they count as common ground only where the base run has nothing else.
  const bool only_copies = std::ranges::all_of(base, [](const Row& row) { return row.id.role() == Role::Copy; });
  if (!shares_a_case && (!only_copies || controls.empty())) {
    throw usage_error("the two runs have no case in common; if only their --param differ, add --ignore-params");
  }

  std::vector<Change> changes;
  for (const auto& name : order) {
    const Pair& pair = pairs[name];
    Change& change = changes.emplace_back(judge(name, pair, threshold));
    const bool moved = change.verdict == Verdict::Slower || change.verdict == Verdict::Faster;
    if (!moved || pair.base->id.role() == Role::Copy) continue;
    const Change& control = controls[pair.base->id.its_copy().name()];
    if (control.verdict == change.verdict) {
      change.note += fmt::format("{}copy moved too, by {:+.1f}%: suspect the machine or the driver",
                                 change.note.empty() ? "" : "; ", 100 * (control.new_ns / control.base_ns - 1));
    }
  }
  std::ranges::stable_sort(changes, {}, &Change::verdict);
  return changes;
}

}  // namespace scanbench
