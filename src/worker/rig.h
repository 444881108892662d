// What a worker keeps from one group to the next: the device, its clock, and the compiled variants.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <tuple>

#include "gpu/executor.h"
#include "gpu/instance.h"
#include "protocol/protocol.h"
#include "worker/clock.h"

namespace scanbench {

class Rig {
 public:
  Rig(Settings run_settings, std::function<void(const Activity&)> send);

  [[nodiscard]] const Description& description() const { return device_.physical().description; }
  [[nodiscard]] Harness& harness() { return harness_; }

  // Null where the clock cannot be watched: on a CPU, or without timestamps.
  [[nodiscard]] GpuClock* clock() { return clock_ ? &*clock_ : nullptr; }

  // Compiles the group's variants on all cores, ahead of their use.
  void precompile(const Group& group);

  // Compiled once. Throws the variant's Failure.
  const Program& program(const Problem& problem, const Case& spec);

  // Throws a Failure if the validation layers have found anything since the last call.
  void check_validation();

  const Settings settings;
  const std::function<void(const Activity&)> announce;

 private:
  struct Compiled {
    std::optional<Program> program;
    std::optional<Failure> failure;
    bool primed = false;
  };

  Compiled& place_of(const Problem& problem, const Case& spec);
  void compile(const Problem& problem, const Case& spec, Compiled& compiled) const;

  Instance instance_;
  Device device_;

 public:
  const Limits limits;  // The device's, lowered by the settings.

 private:
  Harness harness_;
  std::optional<GpuClock> clock_;

  // Sweeps change type, operator and mode last, so only the variants for the current ones are kept.
  std::tuple<Type, Op, Mode> compiled_for_;
  std::map<std::pair<std::string, Choice>, Compiled> compiled_;
};

bool is_shader(const Case& spec);

}  // namespace scanbench
