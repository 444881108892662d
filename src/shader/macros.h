// What a shader is told of its type, operator and mode. kernels/include/element.glsl is built on these macros.
#pragma once

#include <string>

#include "device/limits.h"
#include "kernel/manifest.h"
#include "problem/problem.h"
#include "shader/compiler.h"

namespace scanbench {

// Defines `prefix` with every name of the enumeration, as 0 or 1.
template <typename Enum>
void define_one_of(Macros& macros, const std::string& prefix, Enum chosen) {
  for (const auto& name : names_of(chosen)) macros[prefix + macro_name(name)] = name == name_of(chosen) ? 1 : 0;
}

Macros problem_macros(const Problem& problem, const Limits& limits);

// Those of kernels/include/family. They take precedence over the macros of the problem as the kernel scans it.
Macros family_macros(const Problem& problem, bool is_upper);

// Throws an `unsupported` Failure if the device lacks the type.
void require_type(Type type, const Limits& limits);

}  // namespace scanbench
