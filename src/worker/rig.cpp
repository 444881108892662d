#include "worker/rig.h"

#include "kernel/catalog.h"
#include "notation/error.h"
#include "platform/system.h"
#include "scan/parallel.h"

namespace scanbench {

Rig::Rig(Settings run_settings, std::function<void(const Activity&)> send)
    : settings(std::move(run_settings)),
      announce(std::move(send)),
      instance_(settings.validate),
      device_(instance_.devices()[choose_device(instance_.descriptions(), settings.device)]),
      limits(lowered(device_.limits(), settings.ceilings)),
      harness_(device_, limits, settings.evict_bytes) {
  if (description().is_cpu() || limits.timestamp_bits == 0) return;
  clock_.emplace(GpuClock::Probes{[this] { return harness_.control_ns(); }, [this] { harness_.load(); }, wall_seconds});
}

Rig::Compiled& Rig::place_of(const Problem& problem, const Case& spec) {
  const std::tuple wanted(problem.type, problem.op, problem.mode);
  if (std::exchange(compiled_for_, wanted) != wanted) compiled_.clear();
  return compiled_[{spec.kernel, spec.choice}];
}

void Rig::compile(const Problem& problem, const Case& spec, Compiled& compiled) const {
  if (compiled.program || compiled.failure) return;
  try {
    const Kernel kernel = spec.folder.empty() ? built_in_kernel(spec.kernel) : load_kernel(spec.folder);
    compiled.program.emplace(device_, compile_variant(kernel, problem, spec.choice, limits));
  } catch (const Failure& failure) {
    compiled.failure = failure;
  } catch (const Error& error) {  // The manifest has changed since the run began.
    compiled.failure = Failure(Status::CompileError, "{}", error.what());
  }
}

void Rig::precompile(const Group& group) {
  std::map<Compiled*, const Case*> wanted;
  for (const auto& spec : group.cases) {
    if (!is_shader(spec)) continue;
    Compiled& compiled = place_of(group.problem, spec);
    if (!compiled.program && !compiled.failure) wanted[&compiled] = &spec;
  }
  const std::vector jobs(wanted.begin(), wanted.end());
  parallel_for(jobs.size(), [&](std::size_t i) { compile(group.problem, *jobs[i].second, *jobs[i].first); });
}

const Program& Rig::program(const Problem& problem, const Case& spec) {
  Compiled& compiled = place_of(problem, spec);
  compile(problem, spec, compiled);
  if (compiled.failure) throw Failure(*compiled.failure);
  if (!std::exchange(compiled.primed, true)) compiled.program->prime(device_);
  return *compiled.program;
}

void Rig::check_validation() {
  const std::string finding = instance_.take_finding();
  if (!finding.empty()) throw Failure(Status::Wrong, "the validation layers report: {}", finding);
}

bool is_shader(const Case& spec) { return spec.kernel != kCubBaseline && spec.kernel != kCpuBaseline; }

}  // namespace scanbench
