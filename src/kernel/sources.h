// The files that a kernel is made of.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace scanbench {

// Such as a Mac's "._scan.comp", or ".git".
bool is_dot_file(const std::filesystem::path& path);

// A shader or a plan, however it was saved. The unusual spaces that come with text from a web page become plain ones.
std::string read_source(const std::filesystem::path& path);

// Beside the file that includes it, or else among the tool's includes.
std::optional<std::filesystem::path> find_include(const std::filesystem::path& includer, const std::string& name);

}  // namespace scanbench
