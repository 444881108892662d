// A first manifest and plan for shaders that know nothing of this tool, for their owner to fill in.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/names.h"
#include "kernel/sources.h"

namespace scanbench {

struct ShaderFile {
  std::filesystem::path path;  // Where it is now.
  std::string name;            // What the plan calls it.
};

using Defines = std::map<std::string, std::string>;

// A macro in upper case that is a whole number becomes a parameter; the others go into the plan.
std::string draft_manifest(const Defines& defines, const Names& include_folders);

// A dispatch for each entry point, with all that it declares. Throws a Failure if a shader does not compile.
std::string draft_plan(const std::vector<ShaderFile>& files, const Defines& defines, const Folders& include_folders);

}  // namespace scanbench
