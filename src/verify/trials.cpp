#include "verify/trials.h"

#include <algorithm>

#include "data/random.h"
#include "verify/sanitizing.h"
#include "verify/webgpu_checks.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kNarrowingBytes = std::uint64_t{32} << 20;  // Of input, over all steps.

constexpr std::uint64_t kTellingSize = 42;  // Enough to tell an inclusive scan from an exclusive one.
constexpr std::uint32_t kTrialRepeats = 3;  // What one repeat leaves behind for the next may cancel out over two.

bool is_wrong(const CaseResult& row) { return row.failed() && row.failure()->status == Status::Wrong; }

std::string listed(const std::set<std::uint64_t>& sizes) {
  Names numbers;
  for (const std::uint64_t n : sizes) numbers.push_back(std::to_string(n));
  return joined(numbers, ",");
}

}  // namespace

void check_ordinary_data(GroupRun& group, Checker& checker) {
  const std::uint32_t repeat = group.worker().settings.repeat;
  const auto step = [&](const auto& work) {
    const Stage stage(group.announcer(), 1.0 / (repeat + 1), "checking");
    work();
  };
  step([&] { checker.check_up_to_own_data(); });
  checker.check_reproducibility(repeat);
  for (std::uint32_t i = 0; i < repeat; ++i) step([&] { checker.check_fresh_data(); });
}

Trials::Trials(Worker& worker, const Group& group)
    : worker_(worker),
      group_{.task = Task::Verify, .seed = group.seed, .ceilings = group.ceilings, .search = group.search} {}

std::optional<Prepared> Trials::prepare(const Job& job, bool is_optional) {
  if (failed_) return std::nullopt;
  Group one = group_;
  one.jobs = {job.resized(job.assumes.n.nearest(1))};
  CaseResult row = GroupRun(worker_, one).rows()[0];
  params_ = row.variant.params;
  if (row.failed()) std::get<Failed>(row.outcome).at_n = row.id.problem.n;
  if (row.failed() || (row.unsupported() && row.variant.shader_hash.empty())) {
    if (row.failed() || !is_optional) failed_ = row;
    return std::nullopt;
  }
  const auto outline_of = [&worker = worker_, job](const Problem& problem) {
    return worker.compiled(job).program.outline(problem, worker.limits());
  };
  return Prepared{
      row.variant,
      outline_of(job.id.problem).uses_subgroups,
      {job.id.problem, job.assumes, row.variant, outline_of, group_.search.effort, draw(group_.seed, prepared_++)}};
}

Trials::Result Trials::run_one(Job job, const Trial& trial, const std::string& pattern, bool replays) {
  job = job.resized(job.id.problem.n);  // Which keeps its variant, whatever the trial's segments.
  Segments& segments = job.id.problem.segments;
  if (trial.row_length > 0) segments.length = trial.row_length;
  if (trial.columns > 0) segments.columns = trial.columns;
  job = job.resized(trial.n);
  job.id.problem.segments.rows = trial.rows;
  if (job.id.problem.scans() > kTrialRepeats) job.id.problem.repeats = kTrialRepeats;
  job.id.cache = Cache::Warm;
  job.id.input.clear();
  job.asked = false;  // Its output is not the one to save.
  Group one = group_;
  one.jobs = {job};
  one.search.pattern = pattern;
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
  group.attempt_each([&](CaseRun& run) { checker.check_patterns(run, trial.patterns); });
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
    Result result = run_one(job, trial, group_.search.pattern, true);
    if (!result.ran) {
      if (!trial.is_drawn) unsupported_.insert(trial.n);
      if (!refused_ || (!trial.is_drawn && unsupported_.size() == 1)) refused_ = result.row;
    } else if (result.row.failure() == nullptr) {
      if (!passed_) passed_ = result.row.variant;
      found_.merge(*result.row.verified());
      passed = trial.n;
    } else {
      fail(job, trial, passed < trial.n && !trial.is_drawn ? passed : 0, std::move(result));
    }
  }
}

void Trials::fail(const Job& job, const Trial& trial, std::uint64_t passed, Result result) {
  // One wrong element is no evidence that the kernel has the other mode. More are, and should then be shown.
  const auto is_other_scan = [](const Result& each) { return each.symptoms && each.symptoms->is_other_scan; };
  if (is_other_scan(result) && trial.n < kTellingSize) {
    Result longer = run_one(job, {.n = kTellingSize, .row_length = trial.row_length, .is_brief = true}, "", true);
    if (is_other_scan(longer)) result = std::move(longer);
  }
  const bool shows_its_cause = is_other_scan(result) && result.symptoms->findings.bad_elements > 1;
  if (is_wrong(result.row) && !shows_its_cause) result = narrow(job, trial, passed, std::move(result));
  driver_may_be_at_fault_ = result.symptoms && result.symptoms->loop_cap > 0;
  auto& failure = std::get<Failed>(failed_.emplace(result.row).outcome);
  if (result.row.failed()) failure.at_n = result.row.id.problem.n;
  const Segments& segments = result.row.id.problem.segments;
  if (segments.rows > 0) {  // No flag gives so many, so only the whole search repeats it.
    failure.reason = fmt::format("with {} rows, most of them empty, {}", segments.rows, failure.reason);
    failure.repeat = repeat_command(worker_.settings, group_, job.resized(kEdgeSizes), params_);
  } else if (segments.has_columns() || segments.has_offsets()) {
    failure.reason = fmt::format("with {}, {}", segments.name(), failure.reason);
  } else if (trial.row_length > 0) {
    failure.reason = fmt::format("with rows of {}, {}", trial.row_length, failure.reason);
  }
  if (passed_ && passed_->params != params_)
    failure.reason +=
        fmt::format("\nIt fails with {}, and passed with {}.", format_params(params_), format_params(passed_->params));
}

// Bisects between a size that passes and one that does not, on the data that showed the fault.
Trials::Result Trials::narrow(const Job& job, Trial trial, std::uint64_t passed, Result wrong) {
  const std::string pattern = wrong.row.failure()->trial->search.pattern;
  if (!pattern.empty()) passed = 0;
  trial.is_brief = trial.is_brief || wrong.failed_at_once || !pattern.empty();
  trial.patterns = {pattern.empty() ? 0 : kAllVariations};

  const std::uint64_t step = job.assumes.n.multiple_of;
  const std::uint64_t found_at = trial.n;
  std::uint64_t failed = found_at;
  std::uint64_t budget_bytes = kNarrowingBytes;
  // Most trials lie just past an edge, so the size before comes first.
  for (trial.n = failed - step; trial.n > passed; trial.n = passed + (failed - passed) / step / 2 * step) {
    const std::uint64_t bytes = trial.n * job.id.problem.input_bytes();
    if (bytes > budget_bytes) break;
    budget_bytes -= bytes;
    (is_wrong(run_one(job, trial, pattern, false).row) ? failed : passed) = trial.n;
  }
  if (failed == found_at) return wrong;
  trial.n = failed;
  Result narrowed = run_one(job, trial, pattern, true);
  return is_wrong(narrowed.row) ? narrowed : wrong;  // A race may not come again.
}

void Trials::sanitize(const Job& job) {
  if (failed_) return;
  const auto [failure, notes] = sanitize_variant(worker_, group_, job);
  if (failure) failed_ = CaseResult{job.id, worker_.compiled(job).program.facts(), *failure};
  found_.merge({.notes = notes});
}

void Trials::try_growth(const Job& job) {
  if (failed_) return;
  if (auto failure = check_growth(worker_, group_, job))
    failed_ = CaseResult{job.id, worker_.compiled(job).program.facts(), *failure};
}

void Trials::try_empty(const Job& job) {
  if (failed_) return;
  if (auto failure = check_empty_input(worker_, group_, job))
    failed_ = CaseResult{job.id, worker_.compiled(job).program.facts(), *failure};
}

void Trials::explain(const Job& job) {
  if (!failed_ || !is_wrong(*failed_) || !failed_->failure()->trial->search.pattern.empty()) return;
  const auto finding = sanitize_variant(worker_, group_, job).failure;
  if (finding) std::get<Failed>(failed_->outcome).reason += "\nThe sanitizer finds " + finding->reason;
}

CaseResult Trials::row(const Job& job) const {
  CaseResult row = failed_ ? *failed_ : passed_ ? CaseResult{job.id, *passed_, found_} : refused_.value();
  row.id = job.id;
  auto* verified = std::get_if<Verified>(&row.outcome);
  if (verified != nullptr && !too_large_.empty()) {
    Names ways;
    for (const auto& [params, sizes] : too_large_) {
      ways.push_back("--n " + listed(sizes));
      for (const auto& [name, value] : params) ways.back() += fmt::format(" --param {}={}", name, value);
    }
    verified->notes.push_back(
        {"skipped_sizes", "some edge-case sizes are large, and were skipped; try them with " + joined(ways, ", and ")});
  }
  if (verified != nullptr && !unsupported_.empty()) {
    verified->notes.push_back({"unsupported_sizes", fmt::format("n = {} could not run: {}", listed(unsupported_),
                                                                refused_->failure()->reason)});
  }
  return row;
}

}  // namespace scanbench
