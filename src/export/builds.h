// The shaders of an export. Each pass becomes one GLSL file, in which only the subgroup size and the width of atomics
// are left open. A build is the passes compiled for one choice of those.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "export/subject.h"

namespace scanbench {

struct SpirvFile {
  std::string source;  // The name of its GLSL file.
  Spirv spirv;
  Needs needs;
};

struct Build {
  std::uint32_t subgroup_size = 0;  // 0 for any.
  bool int64_atomics = false;
  Params params;
  Tiling tiling;
  std::map<Slot, std::string> files;  // Of its modules.
};

struct ExportedShaders {
  std::map<std::string, std::string> sources;  // By file name, as the modules are.
  std::map<std::string, SpirvFile> modules;
  std::vector<Build> builds;  // By subgroup size, and the one with 64-bit atomics first.
  Json values;                // For the templates: those from which the shaders were made.
};

constexpr const char* kPrepareModule = "prepare.spv";

// The compiler's files go in `folder`. A subgroup size that the kernel refuses is left out.
ExportedShaders export_shaders(const Subject& subject, const std::filesystem::path& folder);

}  // namespace scanbench
