// A variant: a kernel compiled for one type, operator, mode, subgroup size and set of parameters.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "kernel/choice.h"
#include "kernel/plan_sizes.h"
#include "kernel/schedule.h"
#include "kernel/script.h"
#include "kernel/sources.h"
#include "shader/needs.h"

namespace scanbench {

struct Variant {
  Params params;
  std::uint32_t subgroup_size = 0;
  bool pins_subgroups = false;  // The user asked for that size, so shaders with no subgroup operations get it too.
  Bindings bindings = Bindings::Addresses;
  std::map<Shader, CompiledShader> shaders;  // Under contract 2, those that its plan called for at one size.
  Shape shape;                               // Under contract 2, only the tile; 0 if it has none.
  std::string hash;

  // Under contract 2.
  std::optional<Script> script;
  SourcePlaces places;
};

// The first combination of parameters that fits the type and the device. Throws a Failure if none does.
Variant compile_variant(const Kernel& kernel, const Problem& problem, const Choice& choice, const Limits& limits);

Plan plan_of(const Variant& variant, const Problem& problem, const Limits& limits);

// The variant and the limits must outlive it.
PlanAt plans_of(const Variant& variant, Problem problem, const Limits& limits);

// For a step whose shader is not among the variant's. Throws a Failure.
CompiledShader compile_for(const Variant& variant, const Step& step, const Limits& limits);

}  // namespace scanbench
