// What a compiled shader declares and needs, read from its SPIR-V.
#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "kernel/limits.h"
#include "shader/compiler.h"

namespace scanbench {

struct Needs {
  std::set<std::uint32_t> capabilities;
  std::uint64_t invocations = 0;
  std::uint64_t shared_bytes = 0;
  std::map<std::uint32_t, std::uint32_t> constants;  // Specialization constants' defaults, by id.
  bool has_descriptors = false;

  [[nodiscard]] bool uses_subgroups() const;
};

Needs read_needs(const Spirv& spirv);

// Throws an `unsupported` Failure that names what the device lacks, so that the driver never sees the shader.
void require_support(const Needs& needs, const Limits& limits);

}  // namespace scanbench
