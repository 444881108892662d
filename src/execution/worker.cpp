#include "execution/worker.h"

#include "base/error.h"
#include "base/parallel.h"
#include "kernel/catalog.h"
#include "platform/system.h"

namespace scanbench {
namespace {

// No shader depends on these, other than through its defaults.
Problem unsized(Problem problem) {
  problem.n = problem.segments.length = problem.repeats = 0;
  return problem;
}

}  // namespace

Worker::Worker(Settings run_settings, Announcer to_supervisor)
    : settings(std::move(run_settings)),
      announcer(std::move(to_supervisor)),
      instance_(settings.validate, settings.ceilings),
      device_(instance_.devices()[choose_device(instance_.descriptions(), settings.device)]),
      limits(
          lowered(lowered(device_.limits(), settings.ceilings), {{"memory_bytes", memory_budget(device_.physical())}})),
      watchdog_(settings.watchdog_seconds.value_or(usual_watchdog_seconds(description(), os_description()))) {
  if (settings.only_compiles) return;
  probes_.emplace(harness_.emplace(device_, limits, settings.evict_bytes));
  if (description().is_cpu() || limits.timestamp_bits == 0) return;
  clock_.emplace(
      GpuClock::Probes{[this] { return harness().control_ns(); }, [this] { harness().load(); }, wall_seconds});
}

Worker::Build& Worker::place_of(const Job& job) {
  const Problem last = std::exchange(compiled_for_, job.id.problem);
  if (unsized(last) != unsized(compiled_for_)) compiled_.clear();
  if (unsized(last) != unsized(compiled_for_) || last.segments != compiled_for_.segments) places_.clear();
  Choice choice = job.choice();
  Build*& place = places_[{job.id.kernel, choice}];
  choice.n = 0;
  if (place == nullptr) place = &compiled_[{job.id.kernel, choice, defaults_of(job)}];
  return *place;
}

Defaults Worker::defaults_of(const Job& job) const {
  try {
    return defaults_for(load_kernel_of(job), job.id.problem, job.choice(), limits);
  } catch (const std::runtime_error&) {
    return {};
  }
}

void Worker::compile(const Job& job, Build& compiled) const {
  if (compiled.program || compiled.failure) return;
  try {
    compiled.program = build_program(device_, load_kernel_of(job), job.id.problem, job.choice(), limits);
  } catch (const Failure& failure) {
    compiled.failure = failure;
  } catch (const Error& error) {  // The manifest has changed since the run began.
    compiled.failure = Failure(Status::CompileError, "{}", error.what());
  }
}

void Worker::precompile(const std::vector<Job>& jobs) {
  std::map<Build*, const Job*> wanted;
  for (const auto& job : jobs) {
    if (!is_shader(job.id.role())) continue;
    Build& compiled = place_of(job);
    if (!compiled.program && !compiled.failure) wanted[&compiled] = &job;
  }
  const std::vector builds(wanted.begin(), wanted.end());
  parallel_for(builds.size(), [&](std::size_t i) { compile(*builds[i].second, *builds[i].first); });
}

const Program& Worker::program(const Job& job) {
  Build& compiled = place_of(job);
  compile(job, compiled);
  if (compiled.failure) throw Failure(*compiled.failure);
  return *compiled.program;
}

Kernel load_kernel_of(const Job& job) {
  return job.folder.empty() ? built_in_kernel(job.id.kernel) : load_kernel(job.folder);
}

VariantFacts facts_of(const Program& program) {
  const Variant& variant = program.variant;
  return {.params = variant.params,
          .subgroup_size = variant.subgroup_size,
          .tile = variant.tile(),
          .shader_hash = variant.hash,
          .spills = program.spills(),
          .bindings = variant.bindings};
}

void Worker::check_validation() {
  const std::string finding = instance_.take_finding();
  if (!finding.empty()) throw Failure(Status::Wrong, "the validation layers report: {}", finding);
}

}  // namespace scanbench
