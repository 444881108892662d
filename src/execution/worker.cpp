#include "execution/worker.h"

#include <algorithm>
#include <thread>

#include "backend/cpu/cpu.h"
#include "backend/external/function_backend.h"
#include "backend/vulkan/vulkan_backend.h"
#include "backend/webgpu/webgpu_backend.h"
#include "base/error.h"
#include "base/parallel.h"
#include "kernel/catalog.h"
#include "kernel/sources.h"
#include "platform/system.h"

namespace scanbench {
namespace {

// No shader depends on these, other than through its defaults.
Problem unsized(Problem problem) {
  problem.n = problem.repeats = 0;
  problem.segments = {problem.segments.by};
  problem.given_shape = {};
  return problem;
}

}  // namespace

Worker::Worker(Settings run_settings, Announcer to_supervisor)
    : settings(std::move(run_settings)),
      announcer(std::move(to_supervisor)),
      device_(make_vulkan_backend(settings)),
      runners_(settings, description()),
      functions_(make_function_backend(runners_, settings, limits())),
      webgpu_(make_webgpu_backend(runners_, settings, *device_, list_devices)),
      cpu_(make_cpu_backend(settings.evict_bytes)),
      watchdog_(settings.watchdog_seconds.value_or(usual_watchdog_seconds(description(), os_description()))) {
  if (description().is_cpu() || limits().timestamp_bits == 0) return;
  clock_.emplace(GpuClock::Probes{[this] { return device_->control_ns(); }, [this] { device_->load(); }, wall_seconds});
}

Backend& Worker::backend_of(const Kernel& kernel) const {
  if (kernel.native() != nullptr) return *cpu_;
  if (kernel.function() != nullptr) return *functions_;
  if (dispatches_wgsl(kernel)) return *webgpu_;
  return *device_;
}

void Worker::keep_only(const std::vector<Job>& jobs, const std::vector<Job>& upcoming) {
  const std::size_t freed = builds_.remove_if([&](const Builds& builds) {
    const auto has_it = [&](const Job& job) { return unsized(job.id.problem) == builds.problem; };
    return std::ranges::none_of(jobs, has_it) && std::ranges::none_of(upcoming, has_it);
  });
  if (freed > 0) places_.clear();
}

Worker::Builds& Worker::builds_of(const Problem& problem) {
  const auto known = std::ranges::find(builds_, unsized(problem), &Builds::problem);
  return known != builds_.end() ? *known : builds_.emplace_back(Builds{unsized(problem)});
}

Worker::Build& Worker::place_of(const Job& job) {
  const Problem last = std::exchange(placed_for_, job.id.problem);
  if (unsized(last) != unsized(placed_for_) || last.segments != placed_for_.segments) places_.clear();
  Choice choice = job.choice();
  Build*& place = places_[{job.id.kernel, choice}];
  choice.n = 0;
  choice.columns = {};
  if (place == nullptr) place = &builds_of(job.id.problem).by_choice[{job.id.kernel, choice, defaults_of(job)}];
  return *place;
}

Defaults Worker::defaults_of(const Job& job) const {
  try {
    return defaults_for(load_kernel_of(job), job.id.problem, job.choice(), limits());
  } catch (const std::runtime_error&) {
    return {};
  }
}

void Worker::compile(const Job& job, Build& build) const {
  if (build.program || build.failure) return;
  try {
    const Kernel kernel = load_kernel_of(job);
    build.backend = &backend_of(kernel);
    build.program = build.backend->compile(kernel, job.id.problem, job.choice());
  } catch (const Failure& failure) {
    build.failure = failure;
  } catch (const Error& error) {  // The manifest has changed since the run began.
    build.failure = Failure(Status::CompileError, "{}", error.what());
  }
}

void Worker::precompile(const std::vector<Job>& jobs, const std::vector<Job>& upcoming) {
  if (!compiles_ahead) return;
  std::map<Build*, const Job*> wanted;
  const auto want = [&](const Job& job) {
    Build& build = place_of(job);
    if (!build.program && !build.failure) wanted[&build] = &job;
  };
  std::ranges::for_each(jobs, want);
  if (wanted.empty()) return;
  const Stage stage(announcer, 0, "compiling");
  std::ranges::for_each(upcoming, want);
  const std::vector builds(wanted.begin(), wanted.end());
  const std::thread::id announcing = std::this_thread::get_id();
  parallel_for(builds.size(), [&](std::size_t i) {
    compile(*builds[i].second, *builds[i].first);
    if (std::this_thread::get_id() == announcing) announcer.show_life();
  });
}

Runnable Worker::compiled(const Job& job) {
  Build& build = place_of(job);
  compile(job, build);
  if (build.failure) throw Failure(*build.failure);
  return {*build.program, *build.backend};
}

Kernel load_kernel_of(const Job& job) {
  return job.folder.empty() ? built_in_kernel(job.id.kernel) : load_kernel(job.folder);
}

}  // namespace scanbench
