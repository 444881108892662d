#include "base/hash.h"

#include <cstdint>
#include <fstream>

#include "base/error.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kStart = 0xCBF29CE484222325;

std::uint64_t continued(std::uint64_t hash, std::string_view bytes) {
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return hash;
}

}  // namespace

std::string hash_text(std::string_view text) { return fmt::format("{:016x}", continued(kStart, text)); }

std::string hash_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(std::size_t{1} << 20, '\0');
  std::uint64_t hash = kStart;
  while (file.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0) {
    hash = continued(hash, std::string_view(block).substr(0, file.gcount()));
  }
  if (!file.eof()) throw usage_error("cannot read {}", path.string());
  return fmt::format("{:016x}", hash);
}

}  // namespace scanbench
