// Finds the files that a shader includes or imports.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/names.h"
#include "kernel/lexer.h"

namespace scanbench {

using Folders = std::vector<std::filesystem::path>;

// The name in an #include. Empty for any other token.
std::string included_name(const Token& token);

// Those under any #if, since which conditions hold depends on the case. In Slang, also the files of imported modules.
Names included_names(const std::string& source, bool is_slang);

// Beside the file that includes it, or else in one of the folders, or else among the tool's includes. After those, it
// may be a path in an engine's project, or one of the engine's headers, for which resources/engines has stand-ins.
std::optional<std::filesystem::path> find_include(const std::filesystem::path& includer, std::string name,
                                                  const Folders& include_folders = {});

// The folder that a name such as "res://shaders/scan.glsl" starts from, if the name is of that kind.
std::optional<std::filesystem::path> project_folder(const std::filesystem::path& includer, const std::string& name);

}  // namespace scanbench
