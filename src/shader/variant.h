// A variant: a kernel compiled for one type, operator, mode, subgroup size and set of parameters.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "kernel/choice.h"
#include "kernel/sources.h"
#include "plan/plan_sizes.h"
#include "plan/schedule.h"
#include "plan/script.h"
#include "shader/needs.h"

namespace scanbench {

// A contract 2 kernel's way to a plan.
struct Scripted {
  Script script;
  SourcePlaces places;
  std::uint64_t tile = 0;  // Inferred from its plans; 0 if it has none.
};

struct Variant {
  Params params;
  std::uint32_t subgroup_size = 0;
  bool pins_subgroups = false;  // The user asked for that size, so shaders with no subgroup operations get it too.
  Traces traces = Traces::Nothing;
  Bindings bindings = Bindings::Addresses;
  std::map<Shader, CompiledShader> shaders;  // Under contract 2, those that its plan called for at one size.
  std::variant<Tiling, Scripted> planner;    // Under contract 1, or 2.
  std::string hash;
  std::string compiler;  // Its name and version.
  Names warnings;        // The compiler's.

  // Its shaders then keep their names and lines, and are not optimised.
  [[nodiscard]] bool is_sanitized() const { return traces != Traces::Nothing; }

  [[nodiscard]] std::uint64_t tile() const {
    return std::visit([](const auto& each) { return each.tile; }, planner);
  }
};

// The first combination of parameters that fits the type and the device. Throws a Failure if none does.
Variant compile_variant(const Kernel& kernel, const Problem& problem, const Choice& choice, const Limits& limits);

Plan plan_of(const Variant& variant, const Problem& problem, const Limits& limits);

// The variant and the limits must outlive it.
PlanAt plans_of(const Variant& variant, Problem problem, const Limits& limits);

// For a step whose shader is not among the variant's. Throws a Failure.
CompiledShader compile_for(const Variant& variant, const Step& step, const Limits& limits);

}  // namespace scanbench
