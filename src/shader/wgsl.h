// A WGSL shader, with what a pipeline needs to know of it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "shader/needs.h"
#include "shader/wgsl_source.h"

namespace scanbench {

// Among the features of the Limits that stand for a WebGPU device. The others go by WebGPU's names.
constexpr const char* kWebGpuFeature = "webgpu";

struct WgslOverride {
  std::string name;
  std::string usual;  // Its default, as the source has it. Empty if a pipeline must set it.
};

struct WgslAccess {
  bool writes = false;
  std::uint64_t least_bound_bytes = 0;  // WebGPU wants room for one element of an array that has no fixed size.
};

// A call of arrayLength, and what a guard at the end of the binding adds to its result.
struct WgslLength {
  std::size_t first = 0;  // Its first and last letters in the code.
  std::size_t last = 0;
  std::uint64_t guard_elements = 0;
};

struct WgslShader {
  WgslSource source;
  Needs needs;
  bool has_unknown_size = false;             // One in `needs` takes more than integer arithmetic, and so is too small.
  std::map<std::string, WgslAccess> access;  // To each buffer, by its name.
  std::vector<WgslOverride> overrides;       // That the entry point uses.
  std::map<std::string, double> constants;   // By id, or by name where there is none.
  std::vector<WgslLength> lengths;           // All of the entry point's, or none if any cannot be told.
};

// Each throws a Failure that names the file.
WgslSource wgsl_source(const SourcePlaces& places, const Shader& shader, const Params& params);
WgslShader read_wgsl(const SourcePlaces& places, const Shader& shader, const Params& params);
Names wgsl_entries(const SourcePlaces& places, const Shader& shader);

}  // namespace scanbench
