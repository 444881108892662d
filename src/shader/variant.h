// A variant: a kernel compiled for one type, operator, mode, subgroup size and set of parameters.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "kernel/choice.h"
#include "kernel/schedule.h"
#include "shader/needs.h"

namespace scanbench {

struct Variant {
  Params params;
  std::uint32_t subgroup_size = 0;
  Bindings bindings = Bindings::Addresses;
  std::map<Shader, CompiledShader> shaders;
  Shape shape;
  std::string hash;
};

// All that a pass of a contract 1 kernel is compiled with.
Macros contract_macros(const Problem& problem, const Variant& variant, Slot slot, const Limits& limits);

// The first combination of parameters that fits the type and the device. Throws a Failure if none does.
Variant compile_variant(const Kernel& kernel, const Problem& problem, const Choice& choice, const Limits& limits);

Plan plan_of(const Variant& variant, const Problem& problem, const Limits& limits);

}  // namespace scanbench
