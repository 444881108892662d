#include "verify/trials.h"

#include <algorithm>

#include "verify/sanitizing.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kNarrowingBytes = std::uint64_t{32} << 20;  // Of input, over all steps.

constexpr std::uint32_t kTrialRepeats = 2;  // Enough to show what one repeat leaves behind for the next.

bool is_wrong(const CaseResult& row) { return row.failed() && row.failure()->status == Status::Wrong; }

std::string listed(const std::set<std::uint64_t>& sizes) {
  Names numbers;
  for (const std::uint64_t n : sizes) numbers.push_back(std::to_string(n));
  return joined(numbers, ",");
}

}  // namespace

void check_ordinary_data(GroupRun& group, Checker& checker) {
  const std::uint32_t repeat = group.worker().settings.repeat;
  const bool rounds = group.workload().problem.rounds();
  const auto step = [&](const auto& work) {
    const Stage stage(group.announcer(), 1.0 / (repeat + (rounds ? 3 : 1)), "checking");
    work();
  };
  if (rounds) step([&] { checker.check_fresh_data(); });
  step([&] { checker.check_own_data(); });
  checker.check_reproducibility(repeat);
  for (std::uint32_t i = 0; i < repeat; ++i) step([&] { checker.check_fresh_data(); });
}

Trials::Trials(Worker& worker, const Group& group)
    : worker_(worker), group_{.task = Task::Verify, .seed = group.seed, .ceilings = group.ceilings} {}

std::optional<VariantFacts> Trials::prepare(const Job& job) {
  if (failed_) return std::nullopt;
  Group one = group_;
  one.jobs = {job.resized(1)};
  CaseResult row = GroupRun(worker_, one).rows()[0];
  params_ = row.variant.params;
  if (!row.failed() && (!row.unsupported() || !row.variant.shader_hash.empty())) return row.variant;
  if (row.failed()) std::get<Failed>(row.outcome).at_n = 1;
  failed_ = row;
  return std::nullopt;
}

Trials::Result Trials::run_one(Job job, const Trial& trial, bool replays) {
  job = job.resized(trial.n);
  if (job.id.problem.scans() > kTrialRepeats) job.id.problem.repeats = kTrialRepeats;
  job.id.cache = Cache::Warm;
  job.id.input.clear();
  job.asked = false;  // Its output is not the one to save.
  Group one = group_;
  one.jobs = {job};
  one.ceilings.insert(trial.ceilings.begin(), trial.ceilings.end());

  GroupRun group(worker_, one);
  if (group.live().empty()) return {group.rows()[0], group.rows()[0].failed()};
  Checker checker(group);
  checker.replays = replays;
  {
    const Stage stage(worker_.announcer, 0.5, "checking");
    if (trial.is_brief) {
      checker.check_fresh_data();
    } else {
      check_ordinary_data(group, checker);
    }
  }
  group.attempt_each([&](CaseRun& run) { checker.check_patterns(run, trial.coverage, trial.only_pattern); });
  return {group.rows()[0], true, checker.symptoms(), checker.checks() == 1};
}

void Trials::run(const Job& job, const std::vector<Trial>& trials, double share) {
  std::uint64_t passed = 0;
  for (const Trial& trial : trials) {
    if (failed_) return;
    const Stage stage(worker_.announcer, share / static_cast<double>(trials.size()));
    if (trial.is_too_large) {
      too_large_[params_].insert(trial.n);
      continue;
    }
    Result result = run_one(job, trial, true);
    if (!result.ran) {
      unsupported_.insert(trial.n);
      if (!refused_) refused_ = result.row;
    } else if (result.row.failure() == nullptr) {
      add(result.row);
      passed = trial.n;
    } else {
      if (is_wrong(result.row)) result = narrow(job, trial, passed < trial.n ? passed : 0, std::move(result));
      if (result.row.failed()) std::get<Failed>(result.row.outcome).at_n = result.row.id.problem.n;
      driver_may_be_at_fault_ = result.symptoms && result.symptoms->loop_cap > 0;
      failed_ = result.row;
    }
  }
}

void Trials::sanitize(const Job& job) {
  if (failed_) return;
  const auto [failure, notes] = sanitize_variant(worker_, group_, job);
  if (failure) failed_ = CaseResult{job.id, worker_.compiled(job).program.facts(), *failure};
  for (const Warning& note : notes) {
    if (std::ranges::count(sanitizer_notes_, note.code, &Warning::code) == 0) sanitizer_notes_.push_back(note);
  }
}

// Bisects between a size that passes and one that does not, on the data that showed the fault.
Trials::Result Trials::narrow(const Job& job, Trial trial, std::uint64_t passed, Result wrong) {
  if (wrong.symptoms) trial.only_pattern = wrong.symptoms->pattern;
  if (!trial.only_pattern.empty()) passed = 0;
  trial.is_brief = trial.is_brief || wrong.failed_at_once || !trial.only_pattern.empty();
  if (trial.only_pattern.empty() && (wrong.symptoms || wrong.failed_at_once)) trial.coverage = Coverage::Basic;

  const std::uint64_t found_at = trial.n;
  std::uint64_t failed = found_at;
  std::uint64_t budget_bytes = kNarrowingBytes;
  // Most trials lie just past an edge, so the size before comes first.
  for (trial.n = failed - 1; trial.n > passed; trial.n = passed + (failed - passed) / 2) {
    const std::uint64_t bytes = trial.n * job.id.problem.input_bytes();
    if (bytes > budget_bytes) break;
    budget_bytes -= bytes;
    (is_wrong(run_one(job, trial, false).row) ? failed : passed) = trial.n;
  }
  if (failed == found_at) return wrong;
  trial.n = failed;
  Result narrowed = run_one(job, trial, true);
  return is_wrong(narrowed.row) ? narrowed : wrong;  // A race may not come again.
}

void Trials::add(const CaseResult& passed) {
  if (!passed_) passed_ = CaseResult{passed.id, passed.variant, Verified()};
  auto& all = std::get<Verified>(passed_->outcome);
  const Verified& one = *passed.verified();
  all.max_error = std::max(all.max_error, one.max_error);
  if (one.reproducible) all.reproducible = all.reproducible.value_or(true) && *one.reproducible;
}

CaseResult Trials::row(const Job& job) const {
  CaseResult row = failed_ ? *failed_ : passed_ ? *passed_ : refused_.value();
  row.id = job.id;
  auto* verified = std::get_if<Verified>(&row.outcome);
  if (verified != nullptr) verified->notes = sanitizer_notes_;
  if (verified != nullptr && !too_large_.empty()) {
    Names ways;
    for (const auto& [params, sizes] : too_large_) {
      ways.push_back("--n " + listed(sizes));
      for (const auto& [name, value] : params) ways.back() += fmt::format(" --param {}={}", name, value);
    }
    verified->notes.push_back(
        {"skipped_sizes", "some edge-case sizes are large, and were skipped; try them with " + joined(ways, ", and ")});
  }
  if (verified != nullptr && refused_) {
    verified->notes.push_back({"unsupported_sizes", fmt::format("n = {} could not run: {}", listed(unsupported_),
                                                                refused_->failure()->reason)});
  }
  return row;
}

}  // namespace scanbench
