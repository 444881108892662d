// Compiles the passes of a contract 1 kernel.
#pragma once

#include <map>
#include <vector>

#include "shader/variant.h"

namespace scanbench {

struct PassId {
  Slot slot;
  bool is_upper = false;  // It works on tiles' totals, above the passes that have the adapter.
};

std::vector<PassId> passes_for(const Kernel& kernel, const Problem& problem);

// With the prelude, all that a pass is compiled with.
Macros contract_macros(const Problem& problem, const Variant& variant, PassId pass, const Limits& limits);

// Not optimised, and not held to the limits. Throws a Failure.
Compilation compile_pass(const Kernel& kernel, const Problem& problem, const Variant& variant, PassId pass,
                         const Limits& limits);

// Reads what the passes declare. Throws a Failure if their tiles do not agree.
Tiling tiling_of(const Kernel& kernel, const std::map<Slot, CompiledShader>& passes);

// Of a tile.
std::uint64_t items_per_invocation(const Needs& pass);

// Fills in the shaders, the tiling and the hash of a variant whose parameters are chosen. Throws a Failure.
Variant compile_passes(const Kernel& kernel, const Problem& asked, Variant variant, const Limits& limits);

}  // namespace scanbench
