// The plan of a contract 2 kernel, made by running its Lua script. resources/lua/plan.lua has the script's words.
#pragma once

#include <cstdint>
#include <string>

#include "kernel/choice.h"
#include "kernel/manifest.h"
#include "plan/plan.h"

namespace scanbench {

struct Script {
  std::string name;  // For messages: "my-scan/plan.lua".
  std::string source;
  Params params;
  std::uint32_t subgroup_size = 0;
};

// Throws a Failure with the script's line: `unsupported` if the script or the device declines the case, else
// `compile_error`, also for a script that takes too much time or memory.
Plan run_script(const Script& script, const Problem& problem, const Limits& limits);

struct Defaults {
  Params params;
  std::uint32_t subgroup_size = 0;
  auto operator<=>(const Defaults&) const = default;
};

// What the kernel's rule gives for the problem at the choice's count. Only a `subgroup_size` of 0 leaves that to the
// rule, or else to the device. Throws a Failure.
Defaults defaults_for(const Kernel& kernel, Problem problem, const Choice& choice, const Limits& limits);

}  // namespace scanbench
