#include "base/text_file.h"

#include <utf8.h>

#include <algorithm>
#include <fstream>

#include "base/error.h"
#include "base/names.h"
#include "base/numbers.h"

namespace scanbench {
namespace {

std::string from_utf16(const std::string& bytes, const std::filesystem::path& path) {
  const std::size_t high = bytes[0] == '\xFF' ? 1 : 0;
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  std::u16string units(bytes.size() / 2, 0);
  for (std::size_t i = 0; i < units.size(); ++i) units[i] = byte(2 * i + high) << 8 | byte(2 * i + 1 - high);
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    throw usage_error("{} starts as UTF-16, but does not go on as it", path.string());
  }
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes) {
  std::error_code error;
  const std::uint64_t bytes = std::filesystem::file_size(path, error);
  if (error) throw usage_error("cannot read {}: {}", path.string(), error.message());
  if (bytes > max_bytes) throw usage_error("{} is over the limit of {}", path.string(), format_bytes(max_bytes));
  std::string text(bytes, '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), static_cast<std::streamsize>(bytes))) {
    throw usage_error("cannot read {}: {}", path.string(), std::generic_category().message(errno));
  }
  return text;
}

std::string read_text(const std::filesystem::path& path, std::uint64_t max_bytes) {
  std::string text = read_file(path, max_bytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = from_utf16(text, path);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\r' || text[at + 1] != '\n') text[kept++] = text[at];
  }
  text.resize(kept);
  return text;
}

std::vector<std::filesystem::path> json_files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    const std::string name = folded(entry.path().filename().string());
    if (name.ends_with(".json") && !name.starts_with('.') && !entry.is_directory()) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace scanbench
