// The shaders of an export. Each pass becomes one GLSL file, in which only the subgroup size and the width of atomics
// are left open. A build is the passes compiled for one choice of those.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "shader/variant.h"

namespace scanbench {

// One variant of a contract 1 kernel, as it was chosen for a device.
struct Subject {
  Kernel kernel;
  Problem problem;
  Variant variant;
  Limits limits;
};

struct SpirvFile {
  std::string source;  // The name of its GLSL file.
  Spirv spirv;
  Needs needs;
};

struct Build {
  std::uint32_t subgroup_size = 0;  // 0 for any.
  bool int64_atomics = false;
  std::map<Slot, std::string> files;  // Of its modules.
  std::uint64_t tile = 0;
  std::uint64_t state_bytes = 0;
  std::uint64_t state_bytes_per_tile = 0;
  std::uint64_t most_workgroups = 0;
};

struct ExportedShaders {
  std::map<std::string, std::string> sources;  // By file name, as the modules are.
  std::map<std::string, SpirvFile> modules;
  std::vector<Build> builds;  // By subgroup size, and the one with 64-bit atomics first.
};

constexpr const char* kPrepareModule = "prepare.spv";

// The contract's macros for the subject, and those that describe its schedule.
Macros export_macros(const Subject& subject);

// `notice` goes on top of each file, as a comment. The compiler's files go in `folder`. Throws a Failure if the build
// for the subject's own device cannot be made; another is left out.
ExportedShaders export_shaders(const Subject& subject, const std::string& notice, const std::filesystem::path& folder);

}  // namespace scanbench
