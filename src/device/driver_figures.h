// What a driver's compiler says of a shader.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace scanbench {

// Each driver has names of its own, and many say nothing.
using DriverFigures = std::map<std::string, std::uint64_t>;

// For each invocation.
std::optional<std::uint64_t> registers_in(const DriverFigures& figures);

// Values that did not fit the registers, as that compiler counts them. Only 0 means the same on every driver.
std::optional<std::uint64_t> spills_in(const DriverFigures& figures);

std::optional<std::uint64_t> instructions_in(const DriverFigures& figures);

}  // namespace scanbench
