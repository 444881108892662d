// What a worker keeps from one group to the next: the device, its clock, and the compiled variants.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "gpu/executor.h"
#include "gpu/instance.h"
#include "gpu/probes.h"
#include "worker/announcer.h"
#include "worker/clock.h"

namespace scanbench {

class Worker {
 public:
  Worker(Settings run_settings, Announcer to_supervisor);

  [[nodiscard]] const Description& description() const { return device_.physical().description; }
  [[nodiscard]] Harness& harness() { return harness_; }
  [[nodiscard]] DriverProbes& probes() { return probes_; }

  // Null where the clock cannot be watched: on a CPU, or without timestamps.
  [[nodiscard]] GpuClock* clock() { return clock_ ? &*clock_ : nullptr; }

  // Compiles the jobs' variants on all cores, ahead of their use.
  void precompile(const std::vector<Job>& jobs);

  // Compiled once. Throws the variant's Failure.
  const Program& program(const Job& job);

  // Throws a Failure if the validation layers have found anything since the last call.
  void check_validation();

  const Settings settings;
  Announcer announcer;

 private:
  struct Compiled {
    std::optional<Program> program;
    std::optional<Failure> failure;
  };

  Compiled& place_of(const Job& job);
  void compile(const Job& job, Compiled& compiled) const;

  Instance instance_;
  Device device_;

 public:
  const Limits limits;  // The device's, lowered by the settings and by what other programs leave of its memory.

 private:
  Harness harness_;
  DriverProbes probes_{harness_};
  std::optional<GpuClock> clock_;

  // Sweeps change the size fastest, so only the variants for the current problem, at any size, are kept.
  Problem compiled_for_;
  std::map<std::pair<std::string, Choice>, Compiled> compiled_;
};

}  // namespace scanbench
