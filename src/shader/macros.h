// The macros that tell a contract 1 shader its type, operator, mode and kind of scan.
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

// An upper pass scans tiles' totals, and so has no adapter.
Macros problem_macros(const Problem& problem, bool is_upper, const Limits& limits);

// Throws an `unsupported` Failure if the device lacks the type.
void require_type(Type type, const Limits& limits);

}  // namespace scanbench
