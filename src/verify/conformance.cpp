#include "verify/conformance.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/quoting.h"
#include "kernel/adapter.h"
#include "verify/plan_trials.h"
#include "verify/trials.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kCheapLevelBytes = std::uint64_t{5} << 20;
constexpr std::uint64_t kLargestRuleCount = std::uint64_t{1} << 32;

Kernel kernel_of(const Job& job) {
  try {
    return load_kernel_of(job);
  } catch (const Error&) {  // The manifest has changed since the run began, which compiling reports.
    return {};
  }
}

// Those of the job's parameters that the user left open, and that have a choice of values.
std::vector<Parameter> open_parameters(const Job& job) {
  std::vector<Parameter> parameters = kernel_of(job).parameters;
  std::erase_if(parameters,
                [&](const Parameter& each) { return job.id.params.contains(each.name) || each.values.size() < 2; });
  return parameters;
}

bool is_smallest(const Job& job, const Params& params) {
  return std::ranges::all_of(open_parameters(job), [&](const Parameter& each) {
    return !params.contains(each.name) || params.at(each.name) == std::ranges::min(each.values);
  });
}

// For a row whose own size passed.
Failed found_elsewhere(Failed failure) {
  if (failure.at_n > 0) failure.reason = fmt::format("at n = {}, {}", failure.at_n, failure.reason);
  failure.at_n = 0;
  return failure;
}

Outline outline_of(Worker& worker, const Job& job) {
  return worker.compiled(job).program.outline(job.id.problem, worker.limits());
}

// What every variant gets, in `verify` and in a timing run alike.
std::vector<Trial> trials_of(Worker& worker, const Job& job, const VariantFacts& variant) {
  const Problem& problem = job.id.problem;
  const Outline outline = outline_of(worker, job);
  if (outline.plan_at) return plan_trials(outline.plan_at, problem, variant.tile);
  std::vector<Trial> trials = tail_trials(problem, tile_to_try(variant.tile));
  if (!outline.schedule || problem.scope == Scope::Workgroup) return trials;
  trials.push_back(piece_trial(problem, variant.tile));

  // Levels are left to the smallest variant, where they cost least. Only a top that loops has edges of its own.
  const bool has_all_levels = is_smallest(job, variant.params);
  for (const Trial& level : level_trials(problem, *outline.schedule, variant.tile)) {
    const bool is_cheap = level.n <= kCheapLevelBytes / problem.input_bytes();
    if (has_all_levels || (is_cheap && outline.schedule == Schedule::ThreeStep)) trials.push_back(level);
  }
  return trials;
}

void try_variant(Worker& worker, Trials& trials, const Job& job, double share) {
  if (const auto variant = trials.prepare(job)) trials.run(job, trials_of(worker, job, *variant), share);
  trials.sanitize(job);
}

// The smallest tile reaches the deepest levels.
void try_smallest(Worker& worker, Trials& trials, Job job, double share) {
  job.smallest = true;
  const auto variant = trials.prepare(job);
  if (!variant) return;
  const std::optional<Schedule> schedule = outline_of(worker, job).schedule;
  if (!schedule) return try_variant(worker, trials, job, share);
  const Problem& problem = job.id.problem;
  trials.run(job, {{.n = 1}, {.n = variant->tile + 1}, pattern_trial(problem, tile_to_try(variant->tile))}, share / 2);
  trials.run(job, level_trials(problem, *schedule, variant->tile), share / 2);
}

// The variants that the job would have at other sizes: those of the profile, or else of the kernel's defaults.
std::vector<Job> jobs_at_other_sizes(const Worker& worker, const Job& job) {
  std::vector<Job> jobs;
  for (const Params& params : job.tuned) jobs.emplace_back(job).preferred = params;
  if (!jobs.empty() || kernel_of(job).defaults.empty()) return jobs;
  std::set<Defaults> seen{worker.defaults_of(job)};
  Job other = job;
  for (other.suited_to = 1; other.suited_to <= kLargestRuleCount; other.suited_to *= 2) {
    Defaults defaults = worker.defaults_of(other);
    if (seen.insert(defaults).second) jobs.push_back(other);
  }
  return jobs;
}

// The smallest variant, with each set of values that forces a rare path and that the user has left open.
std::vector<Job> stress_jobs(Job job) {
  std::vector<Job> jobs;
  job.smallest = true;
  for (const Params& params : kernel_of(job).stress) {
    job.preferred = params;
    const auto is_pinned = [&](const auto& each) { return job.id.params.contains(each.first); };
    if (!std::ranges::all_of(params, is_pinned)) jobs.push_back(job);
  }
  return jobs;
}

void try_stress(Trials& trials, const Job& job, bool has_pieces) {
  const auto variant = trials.prepare(job);
  if (!variant) return;
  const std::uint64_t tile = tile_to_try(variant->tile);
  trials.run(job, {pattern_trial(job.id.problem, tile), {.n = 35 * tile + 7}}, 0);
  if (has_pieces) trials.run(job, {piece_trial(job.id.problem, tile)}, 0);
  trials.sanitize(job);
}

}  // namespace

std::vector<Job> jobs_to_compile(const Worker& worker, const Group& group) {
  std::vector<Job> jobs = group.jobs;
  for (Job job : group.jobs) {
    if (job.id.has_size()) continue;
    for (const Job& other : jobs_at_other_sizes(worker, job)) jobs.push_back(other);
    job.smallest = true;
    if (!open_parameters(job).empty()) jobs.push_back(job);
    for (const Job& stressed : stress_jobs(job)) jobs.push_back(stressed);
  }
  return jobs;
}

std::vector<CaseResult> Conformance::verify(const Group& group) {
  if (group.workload().has_size()) return verify_at_size(group);
  std::vector<CaseResult> rows;
  for (const Job& job : group.jobs) {
    const Stage stage(worker_.announcer, 0.9 / static_cast<double>(group.jobs.size()));
    rows.push_back(verify_at_edge_sizes(group, job));
  }
  // Last, because the worker keeps the variants of one type and operator only.
  for (std::size_t i = 0; i < rows.size(); ++i) {
    auto* verified = std::get_if<Verified>(&rows[i].outcome);
    if (verified == nullptr || rows[i].id.role() != Role::Scan || rows[i].id.problem.op != Problem().op) continue;
    for (const Warning& note : try_swapped_operands(group, group.jobs[i])) verified->notes.push_back(note);
  }
  return rows;
}

std::vector<CaseResult> Conformance::verify_at_size(const Group& order) {
  const Problem& problem = order.workload().problem;
  std::vector<CaseResult> rows;
  std::map<std::size_t, std::uint64_t> tiles;  // By the job's index.
  {
    GroupRun group(worker_, order);
    Checker checker(group);
    {
      const Stage stage(worker_.announcer, 0.9);
      check_ordinary_data(group, checker);
    }
    group.attempt_each([&](CaseRun& run) {
      const std::uint64_t tile = tiles[run.job->index] = tile_to_try(run.runner->facts.tile);
      checker.check_patterns(run, coverage_at(problem, tile));
    });
    rows = group.rows();
  }
  // A size too large for every pattern gets them at a smaller one.
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Job& job = order.jobs[i];
    if (rows[i].failure() != nullptr) continue;
    Trials trials(worker_, order);
    if (coverage_at(problem, tiles.at(job.index)) != Coverage::Full)
      trials.run(job, {pattern_trial(problem, tiles.at(job.index))}, 0);
    trials.sanitize(job);
    std::get<Verified>(rows[i].outcome).notes = trials.sanitizer_notes();
    if (trials.failed()) rows[i].outcome = found_elsewhere(*trials.failed()->failure());
  }
  return rows;
}

CaseResult Conformance::verify_at_edge_sizes(const Group& group, const Job& job) {
  Trials trials(worker_, group);
  const std::vector<Job> others = jobs_at_other_sizes(worker_, job);
  const double share = 1 / static_cast<double>(2 + others.size());
  const auto own = trials.prepare(job);
  try_variant(worker_, trials, job, share);
  for (const Job& other : others) try_variant(worker_, trials, other, share);
  if (own && !is_smallest(job, own->params)) try_smallest(worker_, trials, job, share);
  for (const Job& stressed : stress_jobs(job))
    try_stress(trials, stressed, kernel_of(job).scheduled() != nullptr && job.id.problem.scope == Scope::Device);
  return trials.row(job);
}

// The default operator commutes, so it cannot show this mistake. It is no failure, as the case itself is right.
std::vector<Warning> Conformance::try_swapped_operands(const Group& group, Job job) {
  job.id.problem = like_pairs(job.id.problem);
  job.preferred.clear();
  const auto [found, is_new] = swapped_.try_emplace(job.id.name());
  if (!is_new || !kernel_of(job).declines(job.id.problem).empty()) return found->second;

  Trials trials(worker_, group);
  if (const auto variant = trials.prepare(job)) {
    const std::uint64_t tile = std::clamp<std::uint64_t>(variant->tile, 32, 16'384);
    trials.run(job, {{.n = 35 * tile + 7, .is_brief = true}}, 0);
  }
  const Failed* failure = trials.failed() ? trials.failed()->failure() : nullptr;
  if (failure == nullptr || failure->status != Status::Wrong) return {};
  found->second = {
      {"swapped_operands",
       fmt::format("{} is wrong under an operator that does not commute, so it seems to swap operands: the "
                   "earlier one must go left. See: {}",
                   job.id.kernel, shell_command(failure->repeat))}};
  return found->second;
}

Conformance::Verdict Conformance::screen_variant(const Group& group, const Job& job) {
  Trials trials(worker_, group);
  if (const auto variant = trials.prepare(job)) {
    std::vector<Trial> all = trials_of(worker_, job, *variant);
    // The others scan again and again on one state.
    for (Trial& trial : all) trial.is_brief = trial.is_brief || trial.coverage == Coverage::Basic;
    trials.run(job, all, 1);
    trials.sanitize(job);
  }
  if (!trials.failed()) return {std::nullopt, trials.sanitizer_notes()};
  const Failed failure = found_elsewhere(*trials.failed()->failure());
  if (!trials.driver_may_be_at_fault()) return {failure};
  return {std::nullopt, {{"driver_fault", joined(split(failure.in_full(), '\n'), " ")}}};
}

void Conformance::screen(const Group& group, std::vector<CaseResult>& rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Stage stage(worker_.announcer, 1.0 / static_cast<double>(rows.size()));
    auto* measured = std::get_if<Measured>(&rows[i].outcome);
    if (measured == nullptr || !group.jobs[i].asked || group.jobs[i].screened) continue;
    Case variant = rows[i].id;
    variant.problem.n = kEdgeSizes;
    variant.cache = Cache::Warm;
    variant.params = rows[i].variant.params;
    const std::string key = variant.name() + rows[i].variant.shader_hash;
    if (!screened_.contains(key)) screened_[key] = screen_variant(group, group.jobs[i]);
    const Verdict& verdict = screened_[key];
    measured->verified.notes = verdict.notes;
    if (verdict.failure) rows[i].outcome = *verdict.failure;
  }
}

}  // namespace scanbench
