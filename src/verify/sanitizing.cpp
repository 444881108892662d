#include "verify/sanitizing.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "data/bounded.h"
#include "sanitizer/sanitize.h"
#include "verify/edge_sizes.h"
#include "verify/guarded_arrays.h"
#include "verify/taken_sizes.h"

namespace scanbench {
namespace {

// A race in an upper pass matters only once it has totals for several subgroups.
constexpr std::uint64_t kTilesForUpperPasses = 131;
constexpr std::uint64_t kMostSanitizedElements = 1 << 18;  // Unless a shader is first used beyond them.
constexpr std::uint64_t kFarthestShader = 1 << 21;

using sanitizer::Notes;

// Nothing, where the plan declines.
std::set<Shader> shaders_at(const PlanAt& plan_at, std::uint64_t n) {
  std::set<Shader> shaders;
  try {
    for (const Step& step : plan_at(n).steps) {
      if (const auto* dispatch = std::get_if<Dispatch>(&step.action)) shaders.insert(dispatch->shader);
    }
  } catch (const Failure&) {
    return {};
  }
  return shaders;
}

// The first size ends in a ragged fourth tile, and so has few enough workgroups for all to be traced.
std::set<std::uint64_t> sizes_to_sanitize(const Outline& outline, const Job& job, std::uint64_t tile) {
  const Problem& problem = job.id.problem;
  const TakenSizes taken(outline.plan_at, job.assumes.n, problem.segments.row_length());
  const std::uint64_t few = taken.nearest(3 * tile + tile / 2 + 3);
  if (problem.scope == Scope::Workgroup) return {few};
  const std::uint64_t tiles = std::clamp<std::uint64_t>(kMostSanitizedElements / tile, 4, kTilesForUpperPasses);
  std::set<std::uint64_t> usual{few, taken.nearest((tiles - 1) * tile + tile / 2 + 3)};
  if (!outline.plan_at) return usual;

  std::set<std::uint64_t> sizes;
  std::set<std::string> reached;
  const auto reaches_more = [&](std::uint64_t n) {
    const std::size_t before = reached.size();
    for (const Shader& shader : shaders_at(outline.plan_at, n)) reached.insert(shader.name + ' ' + shader.entry);
    return reached.size() > before;
  };
  for (const std::uint64_t n : usual) {
    if (!shaders_at(outline.plan_at, n).empty()) reaches_more(*sizes.insert(n).first);
  }
  // A shader for short arrays gets the longest of them, and one for long arrays the shortest.
  const std::set<std::uint64_t> edges = sizes_around_changes(taken.plans(), kFarthestShader);
  std::vector<std::uint64_t> others(std::make_reverse_iterator(edges.lower_bound(few)), edges.rend());
  others.insert(others.end(), edges.lower_bound(few), edges.end());
  for (const std::uint64_t n : others) {
    if (reaches_more(taken.nearest(n))) sizes.insert(taken.nearest(n));
  }
  return sizes;
}

std::optional<Notes> sanitize_run(GroupRun& group, CaseRun& run) {
  GuardedArrays arrays(group);
  // Ordinary data is exact, so no other order of additions can make the output wrong.
  const Problem& problem = group.workload().problem;
  arrays.use(
      {bounded(problem, run.job->assumes.values, ordinary_data(problem, group.order().seed)), 0x7E5A5A5B, 0x7FF5A000});
  const auto is_right = [&] {
    try {
      arrays.check_count(run);
    } catch (const Failure&) {
      return false;
    }
    return arrays.check_output(run).bad_elements == 0;
  };
  return sanitizer::sanitize(
      {*run.runner->tracer(), [&] { arrays.scan(run); }, [&] { return output_digest(run); }, is_right});
}

// Most right shaders have no suspect at all, which their addresses alone show.
std::optional<Failed> sanitize_size(Worker& worker, Group one, bool is_first, Notes& notes) {
  for (const Traces traces : {Traces::Addresses, Traces::Values}) {
    one.jobs[0].traces = traces;
    GroupRun trial(worker, one);
    std::optional<Notes> found;
    trial.attempt_each([&](CaseRun& run) { found = sanitize_run(trial, run); });
    if (const CaseResult row = trial.rows()[0]; row.failure() != nullptr) return *row.failure();
    if (!found) continue;
    if (!is_first) found->erase("not_sanitized");  // A serial scan is bound to outgrow its trace.
    notes.merge(*found);
    break;
  }
  return std::nullopt;
}

}  // namespace

Sanitized sanitize_variant(Worker& worker, const Group& group, Job job) {
  const Program& program = worker.compiled(job).program;
  const Outline outline = program.outline(job.id.problem, worker.limits());
  if (outline.is_webgpu)
    return {
        .notes = {{"not_sanitized", "it was not checked for races: the sanitizer reads SPIR-V, and wgpu gives none"}}};
  if (!job.sanitizes) return {};
  job.id.params = program.facts().params;
  job.id.cache = Cache::Warm;
  job.id.input.clear();
  if (job.id.problem.scans() > 2) job.id.problem.repeats = 2;

  Notes notes;
  const auto sizes = sizes_to_sanitize(outline, job, tile_to_try(program.facts().tile));
  if (sizes.empty()) notes["not_sanitized"] = "it was not checked for races: its plan takes no small size";
  for (const std::uint64_t n : sizes) {
    const Group one{.task = Task::Verify, .seed = group.seed, .ceilings = group.ceilings, .jobs = {job.resized(n)}};
    std::optional<Failed> failure = sanitize_size(worker, one, n == *sizes.begin(), notes);
    if (failure && failure->status == Status::Wrong) {
      failure->at_n = n;
      if (job.folder.empty())  // A built-in kernel is sanitized only where no size is given.
        failure->repeat = repeat_command(worker.settings, one, job, job.id.params);
      return {failure};
    }
    if (failure)
      notes.try_emplace("not_sanitized", "it was not checked for races: " + split(failure->reason, '\n').at(0));
  }
  Sanitized passed;
  for (const auto& [code, message] : notes) passed.notes.push_back({code, message});
  return passed;
}

}  // namespace scanbench
