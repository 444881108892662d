// How to choose among a kernel's variants.
#pragma once

#include <cstdint>

#include "kernel/manifest.h"

namespace scanbench {

struct Choice {
  Params pinned;                    // These values or none.
  Params preferred;                 // Tried before the kernel's own, and given up if they do not fit.
  std::uint32_t subgroup_size = 0;  // 0 for the device's own.
  bool smallest = false;            // Tries each parameter's values from the lowest up.
  auto operator<=>(const Choice&) const = default;
};

}  // namespace scanbench
