#include "execution/group_run.h"

#include <algorithm>

#include "data/heads.h"
#include "platform/system.h"

namespace scanbench {
namespace {

void require_within(const Assumes& assumes, const Problem& problem, std::uint32_t subgroup_size) {
  if (const std::string reason = assumes.exclude(problem); !reason.empty())
    throw Failure(Status::Unsupported, "{}", reason);
  if (subgroup_size == 0 || assumes.take_subgroups_of(subgroup_size)) return;
  throw Failure(Status::Unsupported, "its manifest assumes subgroups of {}, and here they have {}",
                in_a_list(assumes.subgroup_sizes, "or"), subgroup_size);
}

// A scan may take any bytes for flags or keys, but not for offsets.
void upload_offsets(const Problem& problem, Arrays& arrays) {
  const Reader read = generated_heads(problem, kDefaultSeed);
  for (std::uint64_t at = 0; at < problem.heads_bytes(); at += arrays.staging.size()) {
    const auto bytes = arrays.staging.first(std::min<std::uint64_t>(arrays.staging.size(), problem.heads_bytes() - at));
    read(at / problem.segments.bytes_per_head(), bytes);
    arrays.pieces[0].heads->upload(kGuardBytes + at, bytes);
  }
}

}  // namespace

GroupRun::GroupRun(Worker& worker, const Group& group, std::shared_ptr<KeptState>* kept)
    : worker_(worker), group_(group), limits_(lowered(worker.limits(), group.ceilings)), kept_(kept) {
  for (const Job& job : group.jobs) runs_.push_back({&job, repeat_command(worker.settings, group, job, job.id.params)});
  for (CaseRun& run : runs_) attempt(run, [&] { prepare(run); });
}

void GroupRun::prepare(CaseRun& run) {
  const Job& job = *run.job;
  const Problem& problem = job.id.problem;
  const Runnable runnable = worker_.compiled(job);
  run.variant = runnable.program.facts();
  run.variant.assumes = job.assumes;
  require_within(job.assumes, problem, run.variant.subgroup_size);
  run.runs_on_device = runnable.program.runs_on_device();
  run.repeat = repeat_command(worker_.settings, group_, job, run.variant.params);
  std::unique_ptr<Workspace>& workspace = workspaces_[&runnable.backend];
  if (!workspace) workspace = runnable.backend.open(problem, workload().cache, limits_);
  workspace->require_room();
  if (run.runs_on_device) {
    Case unsized = job.id;
    unsized.problem.n = kEdgeSizes;
    worker_.watchdog().admit(unsized.name() + run.variant.shader_hash, problem.n,
                             [&](std::uint64_t n) { return seconds_for_smaller(runnable, job.assumes.n, n); });
  }
  std::shared_ptr<KeptState> fresh;
  run.runner = workspace->make_runner(runnable.program, kept_ != nullptr ? *kept_ : fresh);
  run.verified.coverage = {problem.n, {}, run.runs_on_device && worker_.description().is_cpu()};
  if (run.variant.subgroup_size > 0) run.verified.coverage.subgroup_sizes = {run.variant.subgroup_size};
  run.verified.notes = run.runner->facts.notes;
  run.variant.registers = run.runner->facts.registers;
  run.variant.libraries = run.runner->facts.libraries;
  if (!job.has_shaders && run.runner->facts.tile > 1) run.variant.tile = run.runner->facts.tile;
}

// The quicker of two, since a pipeline's first scan can be far slower. A plan may refuse that size, and so tell
// nothing.
double GroupRun::seconds_for_smaller(const Runnable& runnable, const LengthBounds& sizes, std::uint64_t n) {
  const Problem smaller = stretched(workload().problem, sizes.nearest(n));
  const auto workspace = runnable.backend.open(smaller, workload().cache, limits_);
  std::shared_ptr<KeptState> state;
  std::unique_ptr<Runner> runner;
  try {
    runner = workspace->make_runner(runnable.program, state);
  } catch (const Failure&) {
    return 0;
  }
  for (const Piece& piece : runner->arrays().pieces) piece.input->fill(1);
  if (smaller.segments.has_offsets()) upload_offsets(smaller, runner->arrays());
  announcer().activity.scanning = true;
  announcer().show_life();
  const double ns = std::min(runner->run(0, Cache::Warm).host_ns, runner->run(0, Cache::Warm).host_ns);
  announcer().activity.scanning = false;
  announcer().show_life();
  return ns / 1e9;
}

void GroupRun::renew(CaseRun& run) {
  kept_ = nullptr;
  const Names command = run.repeat;  // Under --vary-n it is that of the whole series.
  prepare(run);
  run.repeat = command;
}

std::vector<CaseRun*> GroupRun::live() {
  std::vector<CaseRun*> runs;
  for (CaseRun& run : runs_) {
    if (!run.failure) runs.push_back(&run);
  }
  return runs;
}

Failed GroupRun::failure_of(const CaseRun& run, const Failure& failure) const {
  Failed failed{.status = failure.status, .reason = failure.what(), .data = run.data};
  if (failure.status == Status::Unsupported) return failed;
  failed.repeat = run.repeat;
  Group& trial = failed.trial.emplace(group_);
  trial.task = Task::Verify;
  trial.search = {.effort = 0, .pattern = run.pattern};
  trial.jobs = {*run.job};
  trial.jobs[0].id.params = run.variant.params;
  trial.jobs[0].asked = false;
  if (!run.pattern.empty()) failed.repeat = repeat_command(worker_.settings, trial, *run.job, run.variant.params);
  return failed;
}

void GroupRun::attempt(CaseRun& run, const std::function<void()>& action) {
  Activity& activity = announcer().activity;
  activity.job = run.job->index;
  activity.n = workload().problem.n;
  activity.repeat = run.repeat;
  announcer().show_life();
  try {
    action();
    worker_.check_findings();
  } catch (const Failure& failure) {
    run.failure = failure_of(run, failure);
  }
  activity.job.reset();
  activity.scanning = false;
  announcer().show_life();
}

void GroupRun::attempt_each(const std::function<void(CaseRun&)>& action) {
  const std::vector<CaseRun*> runs = live();
  for (CaseRun* run : runs) {
    const Stage stage(announcer(), 1.0 / static_cast<double>(runs.size()));
    attempt(*run, [&] { action(*run); });
  }
}

Timing GroupRun::scan(CaseRun& run, std::uint32_t warm_ups) {
  announcer().activity.scanning = true;
  announcer().show_life();
  const double start = wall_seconds();
  Timing timing = run.runner->run(warm_ups, workload().cache);
  announcer().activity.scanning = false;
  announcer().show_life();
  if (warm_ups > 0) return timing;

  run.last_scan_seconds = wall_seconds() - start;
  if (timing.host_ns / 1e9 > worker_.settings.timeout_seconds) {
    throw Failure(Status::Timeout, "one scan took {:.3g} s, and --timeout is {} s", timing.host_ns / 1e9,
                  worker_.settings.timeout_seconds);
  }
  return timing;
}

std::vector<CaseResult> GroupRun::rows() const {
  std::vector<CaseResult> rows;
  for (const CaseRun& run : runs_) {
    CaseResult& row = rows.emplace_back(CaseResult{run.job->id, run.variant, run.verified});
    if (row.variant.params.empty()) row.variant.params = row.id.params;
    if (run.runner) row.variant.scratch_bytes = run.runner->facts.scratch_bytes;  // A function asks during a scan.
    if (run.failure) {
      row.outcome = *run.failure;
    } else if (run.measured) {
      row.outcome.emplace<Measured>(*run.measured).verified = run.verified;
    }
  }
  return rows;
}

}  // namespace scanbench
