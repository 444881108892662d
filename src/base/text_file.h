// Reading the files that users write or keep.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace scanbench {

constexpr std::uint64_t kMaxConfigBytes = std::uint64_t{1} << 20;
constexpr std::uint64_t kMaxResultBytes = std::uint64_t{1} << 30;

// The bytes as they are.
std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes);

// UTF-8 with LF line ends and no byte-order mark, also if it was saved as UTF-16 with one, as PowerShell does.
std::string read_text(const std::filesystem::path& path, std::uint64_t max_bytes);

// In order of name. Dot files, such as a Mac's "._run.json", are passed over. A missing folder has none.
std::vector<std::filesystem::path> json_files_in(const std::filesystem::path& folder);

}  // namespace scanbench
