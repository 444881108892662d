// The shaders of an export. Each pass becomes one GLSL file, in which only the subgroup size and the width of atomics
// are left open, and that file is compiled for each build.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "export/builds.h"

namespace scanbench {

struct SpirvFile {
  std::string source;  // The name of its GLSL file.
  Spirv spirv;
  Needs needs;
};

struct ExportedShaders {
  std::map<std::string, std::string> sources;  // By file name, as the modules are.
  std::map<std::string, SpirvFile> modules;
  std::vector<Build> builds;  // Those that come to the same files are one.
};

constexpr const char* kPrepareModule = "prepare.spv";

// The compiler's files go in `folder`.
ExportedShaders export_shaders(const Subject& subject, const std::filesystem::path& folder);

}  // namespace scanbench
