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
      limits(lowered(lowered(device_.limits(), settings.ceilings), {{"memory_bytes", memory_budget(device_.physical())}})),
      harness_(device_, limits, settings.evict_bytes) {
  if (description().is_cpu() || limits.timestamp_bits == 0) return;
  clock_.emplace(GpuClock::Probes{[this] { return harness_.control_ns(); }, [this] { harness_.load(); }, wall_seconds});
}

Worker::Compiled& Worker::place_of(const Job& job) {
  Problem wanted = job.id.problem;
  wanted.n = wanted.segments.length = 0;  // No shader depends on these.
  if (std::exchange(compiled_for_, wanted) != wanted) compiled_.clear();
  return compiled_[{job.id.kernel, job.choice()}];
}

void Worker::compile(const Job& job, Compiled& compiled) const {
  if (compiled.program || compiled.failure) return;
  try {
    const Kernel kernel = job.folder.empty() ? built_in_kernel(job.id.kernel) : load_kernel(job.folder);
    compiled.program.emplace(device_, compile_variant(kernel, job.id.problem, job.choice(), limits));
  } catch (const Failure& failure) {
    compiled.failure = failure;
  } catch (const Error& error) {  // The manifest has changed since the run began.
    compiled.failure = Failure(Status::CompileError, "{}", error.what());
  }
}

void Worker::precompile(const std::vector<Job>& jobs) {
  std::map<Compiled*, const Job*> wanted;
  for (const auto& job : jobs) {
    if (!is_shader(job.id.role())) continue;
    Compiled& compiled = place_of(job);
    if (!compiled.program && !compiled.failure) wanted[&compiled] = &job;
  }
  const std::vector todo(wanted.begin(), wanted.end());
  parallel_for(todo.size(), [&](std::size_t i) { compile(*todo[i].second, *todo[i].first); });
}

const Program& Worker::program(const Job& job) {
  Compiled& compiled = place_of(job);
  compile(job, compiled);
  if (compiled.failure) throw Failure(*compiled.failure);
  return *compiled.program;
}

void Worker::check_validation() {
  const std::string finding = instance_.take_finding();
  if (!finding.empty()) throw Failure(Status::Wrong, "the validation layers report: {}", finding);
}

}  // namespace scanbench
