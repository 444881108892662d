// WGSL has no modules. Bevy and Vello add `#import` to it, and this finds the files that they mean.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/includes.h"

namespace scanbench {

// Each comment becomes spaces, so that lines and columns stay. WGSL's block comments nest. Its rarer line ends and
// blanks become plain ones.
std::string with_blank_comments(std::string source);

// The `#import` at the start of `rest`, whose braces may span lines.
std::string_view import_statement(std::string_view rest);

struct WgslImport {
  std::string path;  // "bevy_pbr::utils::rand_f"
  std::optional<std::filesystem::path> file;
};

// A module is the file that says `#define_import_path` for it, or else one with its name. It is looked for in and
// below the importer's folder and the include folders.
std::vector<WgslImport> resolve_import(const std::filesystem::path& importer, std::string_view statement,
                                       const Folders& include_folders);

// The files that it imports under any #if.
std::vector<std::filesystem::path> wgsl_imports(const std::filesystem::path& file, const std::string& source,
                                                const Folders& include_folders);

}  // namespace scanbench
