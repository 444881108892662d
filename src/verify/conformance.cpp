#include "verify/conformance.h"

#include <algorithm>

#include "base/numbers.h"
#include "base/quoting.h"
#include "kernel/adapter.h"
#include "verify/edge_sizes.h"
#include "verify/trials.h"
#include "verify/variants.h"

namespace scanbench {
namespace {

// For a row whose own size passed.
Failed found_elsewhere(Failed failure) {
  if (failure.at_n > 0) failure.reason = fmt::format("at n = {}, {}", failure.at_n, failure.reason);
  failure.at_n = 0;
  return failure;
}

// The search of one case at edge-case sizes: its own variant first, and then the others.
class Tour {
 public:
  Tour(Worker& worker, const Group& group, const Job& job)
      : worker_(worker),
        group_(group),
        job_(job),
        trials_(worker, group),
        is_whole_(!group.search.is_further_subgroup_size) {}

  CaseResult run() {
    std::optional<Prepared> own = trials_.prepare(job_);
    if (!own) return trials_.row(job_);
    seen_.insert(own->variant.params);
    if (is_whole_) trials_.try_growth(job_);
    try_variant(job_, *own, own->variant.params.empty() ? 0.95 : 0.3);  // Without parameters it is the only one.
    trials_.try_empty(job_);
    if (group_.search.effort > 0) trials_.explain(job_);
    trials_.sanitize(job_);
    const std::vector<Job> others = jobs_at_other_sizes(worker_, job_);
    for (const Job& other : others) {
      if (auto prepared = prepare_new(other)) try_variant(other, *prepared, 0.2 / static_cast<double>(others.size()));
    }
    try_smallest();
    for (const Job& stressed : stress_jobs(job_)) {
      auto prepared = prepare_new(stressed);
      if (!prepared) continue;
      trials_.run(stressed, is_whole_ ? prepared->crossing.few_tiles(true) : prepared->crossing.sample(false), 0);
      if (is_whole_) trials_.sanitize(stressed);
    }
    // The subgroup size hardly matters to a shader that does not use subgroups.
    if (group_.search.effort > 0 && (is_whole_ || own->uses_subgroups)) try_drawn(own->variant.params);

    CaseResult row = trials_.row(job_);
    if (row.failure() == nullptr && is_whole_) require_several_tiles(own->crossing, row);
    if (row.failure() == nullptr && may_forget_its_axis()) {
      std::get<Verified>(row.outcome)
          .notes.push_back(
              {"flat_only", "it was tried on flat arrays only; if it scans tensors, add --shape 4x300x5 --axis 0,1,2"});
    }
    return row;
  }

 private:
  std::optional<Prepared> prepare_new(const Job& job) {
    std::optional<Prepared> prepared = trials_.prepare(job, true);
    return prepared && seen_.insert(prepared->variant.params).second ? prepared : std::nullopt;
  }

  void try_variant(const Job& job, Prepared& prepared, double share) {
    const bool with_levels = is_smallest(job, prepared.variant.params);
    trials_.run(job, is_whole_ ? prepared.crossing.thorough(with_levels) : prepared.crossing.sample(with_levels),
                share);
  }

  // The smallest tile reaches the deepest levels.
  void try_smallest() {
    Job job = job_;
    job.smallest = true;
    std::optional<Prepared> prepared = trials_.prepare(job, true);
    if (!prepared || (!seen_.insert(prepared->variant.params).second && is_smallest(job, prepared->variant.params)))
      return;
    trials_.run(job, is_whole_ ? prepared->crossing.levels() : prepared->crossing.sample(true), 0.2);
  }

  void try_drawn(const Params& own) {
    if (trials_.failed()) return;
    const std::vector<Job> jobs = drawn_jobs(job_, own, group_, is_whole_);
    worker_.precompile(jobs);
    std::set<std::string> switched;
    for (const Job& job : jobs) {
      auto prepared = prepare_new(job);
      if (!prepared) continue;
      trials_.run(job, prepared->crossing.sample(false), 0.3 / static_cast<double>(jobs.size()));
      // The sanitizer needs a compilation of its own, so it is kept for other code: a switch that no variant had so
      // far.
      const auto is_new_switch = [&](const auto& each) {
        return each.second < 2 && each.second != own.at(each.first) && switched.insert(each.first).second;
      };
      if (is_whole_ && (std::ranges::count_if(prepared->variant.params, is_new_switch) > 0 || group_.search.effort > 1))
        trials_.sanitize(job);
    }
  }

  // A function needs no claim to be given a tensor, so its author may believe that one was tried.
  [[nodiscard]] bool may_forget_its_axis() const {
    Problem rows = job_.id.problem;
    rows.segments = rows_of(2);
    return !job_.has_shaders && job_.id.role() == Role::Scan && !job_.id.problem.segments.any() &&
           conflict_in(rows).empty() && kernel_of(job_).declines(rows).empty();
  }

  // Most mistakes are in the carries between tiles.
  void require_several_tiles(Crossing& crossing, CaseResult& row) const {
    const std::uint64_t largest = trials_.found().coverage.largest_n;
    if (largest >= job_.assumes.n.nearest(kMaxSize) || crossing.spans_tiles(largest)) return;
    row.outcome = Failed{
        Status::Unsupported,
        fmt::format(
            R"(it passed up to n = {0}, but could not be tried beyond one tile. If it is meant to stop there, say so in its manifest: "assumes": {{ "n_at_most": {0} }})",
            largest)};
  }

  Worker& worker_;
  const Group& group_;
  const Job& job_;
  Trials trials_;
  bool is_whole_;
  std::set<Params> seen_;
};

}  // namespace

std::vector<Job> jobs_to_compile(const Worker& worker, const Group& group) {
  std::vector<Job> jobs = group.jobs;
  for (Job job : group.jobs) {
    if (job.id.has_size() || job.id.params.size() == kernel_of(job).parameters.size()) continue;
    for (const Job& other : jobs_at_other_sizes(worker, job)) jobs.push_back(other);
    job.smallest = true;
    jobs.push_back(job);
    for (const Job& stressed : stress_jobs(job)) jobs.push_back(stressed);
  }
  return jobs;
}

std::vector<CaseResult> Conformance::verify(const Group& group) {
  if (group.workload().has_size()) return verify_at_size(group);
  std::vector<CaseResult> rows;
  for (const Job& job : group.jobs) {
    const Stage stage(worker_.announcer, 0.9 / static_cast<double>(group.jobs.size()));
    rows.push_back(Tour(worker_, group, job).run());
  }
  if (group.search.is_further_subgroup_size) return rows;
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
  std::set<std::size_t> had_all_patterns;  // By the job's index.
  {
    GroupRun group(worker_, order);
    Checker checker(group);
    {
      const Stage stage(worker_.announcer, 0.9);
      check_ordinary_data(group, checker);
    }
    group.attempt_each([&](CaseRun& run) {
      // A named pattern is tried at any size that can hold it, so that a failure can be repeated.
      const bool is_named = !order.search.pattern.empty() && problem.n <= kMostPatternElements;
      const PatternShare share =
          is_named ? PatternShare{kAllVariations}
                   : affordable_patterns(problem, problem.n, tile_to_try(run.runner->facts.tile), order.search.effort);
      checker.check_patterns(run, share);
      if (share.variations == kAllVariations) had_all_patterns.insert(run.job->index);
    });
    rows = group.rows();
  }
  // A size too large for every variation gets them at a smaller one.
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Job& job = order.jobs[i];
    if (rows[i].failure() != nullptr) continue;
    Trials trials(worker_, order);
    auto prepared = had_all_patterns.contains(job.index) ? std::nullopt : trials.prepare(job);
    if (prepared) trials.run(job, prepared->crossing.few_tiles(), 0);
    trials.sanitize(job);
    std::get<Verified>(rows[i].outcome).merge({.notes = trials.found().notes});
    if (trials.failed()) rows[i].outcome = found_elsewhere(*trials.failed()->failure());
  }
  return rows;
}

// The default operator commutes, so it cannot show this mistake. It is no failure, as the case itself is right.
std::vector<Warning> Conformance::try_swapped_operands(const Group& group, Job job) {
  job.id.problem = like_pairs(job.id.problem);
  job.preferred.clear();
  const auto [found, is_new] = swapped_.try_emplace(job.id.name());
  if (!is_new || !kernel_of(job).declines(job.id.problem).empty()) return found->second;
  Trials trials(worker_, group);
  if (auto prepared = trials.prepare(job)) {
    const std::uint64_t tile = std::clamp<std::uint64_t>(prepared->variant.tile, 32, 16'384);
    trials.run(job, {{.n = prepared->crossing.nearest(35 * tile + 7), .is_brief = true}}, 0);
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

Conformance::Verdict Conformance::screen_variant(Group group, const Job& job) {
  group.search = {.effort = 0};
  Trials trials(worker_, group);
  if (auto prepared = trials.prepare(job)) {
    std::vector<Trial> all = prepared->crossing.thorough(is_smallest(job, prepared->variant.params));
    // Those with patterns scan again and again on one state.
    for (Trial& trial : all) trial.is_brief = trial.is_brief || trial.patterns.variations == 0;
    trials.try_growth(job);
    trials.run(job, all, 1);
    trials.try_empty(job);
    trials.sanitize(job);
  }
  if (!trials.failed()) return {std::nullopt, trials.found().notes, trials.found().coverage.largest_n};
  const Failed failure = found_elsewhere(*trials.failed()->failure());
  if (!trials.driver_may_be_at_fault()) return {failure};
  return {std::nullopt, {{"driver_fault", joined(split(failure.in_full(), '\n'), " ")}}};
}

void Conformance::screen(const Group& group, std::vector<CaseResult>& rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Stage stage(worker_.announcer, 1.0 / static_cast<double>(rows.size()));
    auto* measured = std::get_if<Measured>(&rows[i].outcome);
    if (measured == nullptr || !group.jobs[i].asked || group.jobs[i].screened) continue;
    if (is_peer(rows[i].id.kernel)) continue;  // It may compile anew for each size, and only this one is claimed.
    Case variant = rows[i].id;
    variant.problem.n = kEdgeSizes;
    if (variant.problem.segments.has_columns())
      variant.problem.segments = columns_of(1, 2);  // It draws its own shapes.
    variant.cache = Cache::Warm;
    variant.params = rows[i].variant.params;
    const std::string key = variant.name() + rows[i].variant.shader_hash;
    if (!screened_.contains(key)) screened_[key] = screen_variant(group, group.jobs[i]);
    const Verdict& verdict = screened_[key];
    measured->verified.merge({.notes = verdict.notes});
    measured->verified.coverage.largest_n = std::max(rows[i].id.problem.n, verdict.largest_n);
    if (verdict.failure) rows[i].outcome = *verdict.failure;
  }
}

}  // namespace scanbench
