#include "worker/worker.h"

#include "kernel/catalog.h"
#include "notation/error.h"
#include "platform/system.h"
#include "scan/parallel.h"

namespace scanbench {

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
  Problem wanted = job.id.problem;
  wanted.n = wanted.segments.length = wanted.repeats = 0;  // No shader depends on these.
  if (std::exchange(compiled_for_, wanted) != wanted) compiled_.clear();
  return compiled_[{job.id.kernel, job.choice()}];
}

void Worker::compile(const Job& job, Build& compiled) const {
  if (compiled.program || compiled.failure) return;
  try {
    const Kernel kernel = job.folder.empty() ? built_in_kernel(job.id.kernel) : load_kernel(job.folder);
    compiled.program = build_program(device_, kernel, job.id.problem, job.choice(), limits);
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
  const std::vector todo(wanted.begin(), wanted.end());
  parallel_for(todo.size(), [&](std::size_t i) { compile(*todo[i].second, *todo[i].first); });
}

const Program& Worker::program(const Job& job) {
  Build& compiled = place_of(job);
  compile(job, compiled);
  if (compiled.failure) throw Failure(*compiled.failure);
  return *compiled.program;
}

VariantFacts facts_of(const Program& program) {
  const Variant& variant = program.variant;
  return {.params = variant.params,
          .subgroup_size = variant.subgroup_size,
          .tile = variant.shape.tile,
          .shader_hash = variant.hash,
          .spills = program.spills(),
          .bindings = variant.bindings};
}

void Worker::check_validation() {
  const std::string finding = instance_.take_finding();
  if (!finding.empty()) throw Failure(Status::Wrong, "the validation layers report: {}", finding);
}

}  // namespace scanbench
