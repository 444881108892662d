// Lowers a kernel's default parameters until its values fit the registers.
#pragma once

#include <functional>
#include <optional>

#include "kernel/manifest.h"

namespace scanbench {

// Nothing if those parameters do not fit the type or the device.
using SpillsOf = std::function<std::optional<std::uint64_t>(const Params&)>;

// Each parameter in turn steps down through its values, for as long as that leaves no more spills. 0 is no such step,
// since it switches something off. Only a step that leaves fewer is kept.
Params with_fewest_spills(Params params, const std::vector<Parameter>& open, const SpillsOf& spills_of);

}  // namespace scanbench
