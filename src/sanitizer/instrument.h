// Makes a shader write down its barriers and its accesses to memory, and lets the host choose what a read gives.
#pragma once

#include "device/limits.h"
#include "sanitizer/sites.h"
#include "shader/needs.h"

namespace scanbench::sanitizer {

// The name of the storage buffer that the shader gains. It comes first among its bindings.
constexpr const char* kTraceBinding = "scanbench trace";

struct Instrumented {
  CompiledShader shader;
  Sites sites;
};

// Without values, it notes addresses alone and takes no substitutes. Findings have names and lines as far as the shader
// has kept them. Throws an `unsupported` Failure if the shader or the device does not allow it.
Instrumented instrument(const CompiledShader& shader, bool with_values, const Limits& limits);

}  // namespace scanbench::sanitizer
