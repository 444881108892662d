// What a worker keeps from one group to the next: the device, its clock, and the compiled variants.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <tuple>

#include "backend/vulkan/api/instance.h"
#include "backend/vulkan/executor.h"
#include "backend/vulkan/probes.h"
#include "execution/announcer.h"
#include "execution/clock.h"
#include "execution/watchdog.h"

namespace scanbench {

class Worker {
 public:
  Worker(Settings run_settings, Announcer to_supervisor);

  [[nodiscard]] const Description& description() const { return device_.physical().description; }
  [[nodiscard]] Harness& harness() { return harness_.value(); }
  [[nodiscard]] DriverProbes& probes() { return probes_.value(); }
  [[nodiscard]] Watchdog& watchdog() { return watchdog_; }

  // Null where the clock cannot be watched: on a CPU, or without timestamps.
  [[nodiscard]] GpuClock* clock() { return clock_ ? &*clock_ : nullptr; }

  // Compiles the jobs' variants on all cores, ahead of their use.
  void precompile(const std::vector<Job>& jobs);

  // Compiled once. Throws the variant's Failure.
  const Program& program(const Job& job);

  // Nothing if the kernel's rule fails, which compiling reports.
  [[nodiscard]] Defaults defaults_of(const Job& job) const;

  // Throws a Failure if the validation layers have found anything since the last call.
  void check_validation();

  const Settings settings;
  Announcer announcer;

 private:
  struct Build {
    std::unique_ptr<Program> program;
    std::optional<Failure> failure;
  };

  Build& place_of(const Job& job);
  void compile(const Job& job, Build& compiled) const;

  Instance instance_;
  Device device_;

 public:
  const Limits limits;  // The device's, lowered by the settings and by what other programs leave of its memory.

 private:
  Watchdog watchdog_;
  std::optional<Harness> harness_;  // Unless it only compiles.
  std::optional<DriverProbes> probes_;
  std::optional<GpuClock> clock_;

  // Sweeps change the size fastest, so only the variants for the current problem, at any size, are kept.
  Problem compiled_for_;
  std::map<std::tuple<std::string, Choice, Defaults>, Build> compiled_;  // With no count in the choice.
  std::map<std::pair<std::string, Choice>, Build*> places_;              // So that a rule runs once for each count.
};

// Throws an Error if the manifest has gone bad since the run began.
Kernel load_kernel_of(const Job& job);

// As far as they are known before it runs.
VariantFacts facts_of(const Program& program);

}  // namespace scanbench
