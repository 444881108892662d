// FNV-1a, as 16 hex digits. It tells things apart; it does not resist forgery.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace scanbench {

std::string hash_text(std::string_view text);

// Of a file of any length.
std::string hash_file(const std::filesystem::path& path);

}  // namespace scanbench
