// What a worker keeps from one group to the next: its back ends, the device's clock, and the compiled variants.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <tuple>

#include "backend/backend.h"
#include "backend/external/runner_process.h"
#include "execution/announcer.h"
#include "execution/clock.h"
#include "execution/watchdog.h"
#include "plan/script.h"

namespace scanbench {

// A job's program, and the back end that made it.
struct Runnable {
  const Program& program;
  Backend& backend;
};

class Worker {
 public:
  Worker(Settings run_settings, Announcer to_supervisor);

  [[nodiscard]] const Description& description() const { return device_->description(); }
  [[nodiscard]] const Limits& limits() const { return device_->limits(); }
  [[nodiscard]] Watchdog& watchdog() { return watchdog_; }
  // Null where the clock cannot be watched: on a CPU, or without timestamps.
  [[nodiscard]] GpuClock* clock() { return clock_ ? &*clock_ : nullptr; }

  // Frees the variants of every problem, at any size, that none of these jobs has.
  void keep_only(const std::vector<Job>& jobs, const std::vector<Job>& upcoming);
  // Compiles the jobs' variants on all cores, ahead of their use. If any is new, the upcoming ones go with them.
  void precompile(const std::vector<Job>& jobs, const std::vector<Job>& upcoming = {});
  // Compiled once. Throws the variant's Failure.
  Runnable compiled(const Job& job);
  // Nothing if the kernel's rule fails, which compiling reports.
  [[nodiscard]] Defaults defaults_of(const Job& job) const;
  // Throws a Failure if the validation layers have found anything since the last call.
  void check_findings() { device_->check_findings(); }

  const Settings settings;
  Announcer announcer;
  bool compiles_ahead =
      true;  // Without it, a crash in the compiler or a finding of the layers has a case's name on it.

 private:
  struct Build {
    Backend* backend = nullptr;
    std::unique_ptr<Program> program;
    std::optional<Failure> failure;
  };

  // Those of one problem, at any size.
  struct Builds {
    Problem problem;
    std::map<std::tuple<std::string, Choice, Defaults>, Build> by_choice;  // With no count in the choice.
  };

  [[nodiscard]] Backend& backend_of(const Kernel& kernel) const;
  Builds& builds_of(const Problem& problem);
  Build& place_of(const Job& job);
  void compile(const Job& job, Build& build) const;

  std::unique_ptr<DeviceBackend> device_;
  RunnerPool runners_;
  std::unique_ptr<Backend> functions_;
  std::unique_ptr<Backend> webgpu_;
  std::unique_ptr<Backend> cpu_;
  Watchdog watchdog_;
  std::optional<GpuClock> clock_;
  std::list<Builds> builds_;
  Problem placed_for_;
  std::map<std::pair<std::string, Choice>, Build*> places_;  // So that a rule runs once for each count.
};

// Throws an Error if the manifest has gone bad since the run began.
Kernel load_kernel_of(const Job& job);

}  // namespace scanbench
