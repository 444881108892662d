// The part of data.h that reads the user's own array.
#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>
#include <vector>

#include "notation/error.h"
#include "notation/numbers.h"
#include "scan/data.h"

namespace scanbench {
namespace {

static_assert(std::endian::native == std::endian::little, "input files and device memory are read as they are");

void read_bytes(const std::filesystem::path& path, std::uint64_t offset, std::span<std::byte> bytes) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  if (!file) throw usage_error("cannot read {} at byte {}", path.string(), offset);
}

template <typename T>
void refuse_nan(const std::filesystem::path& path, std::uint64_t n) {
  std::vector<T> values;
  for (std::uint64_t first = 0; first < n; first += values.size()) {
    values.resize(std::min<std::uint64_t>(kChunkBytes, n - first));
    read_bytes(path, first * sizeof(T), std::as_writable_bytes(std::span(values)));
    const auto nan = std::ranges::find_if(values, [](T value) { return std::isnan(static_cast<double>(value)); });
    if (nan != values.end()) {
      throw usage_error("{} holds a NaN at index {}", path.string(), first + (nan - values.begin()));
    }
  }
}

}  // namespace

Data file_data(const Problem& problem, const std::filesystem::path& path) {
  const auto read = [path, bytes = problem.element_bytes()](std::uint64_t first, std::span<std::byte> elements) {
    read_bytes(path, first * bytes, elements);
  };
  return {read, !problem.rounds(), false};
}

std::uint64_t inspect_input(const std::filesystem::path& path, Type type) {
  if (!find_name(path.extension().string(), {".bin", ".raw"})) {
    throw usage_error("{} must be a raw array named .bin or .raw, as numpy's tofile writes it", path.string());
  }
  std::error_code error;
  const std::uint64_t bytes = file_size(path, error);
  if (error) throw usage_error("cannot read {}: {}", path.string(), error.message());
  const std::uint64_t n = bytes / info(type).bytes;
  if (n == 0 || n > kMaxSize || bytes % info(type).bytes != 0) {
    throw usage_error("{} has {} bytes, which is not 1 to 2^40 whole {} elements of {} bytes", path.string(), bytes,
                      name_of(type), info(type).bytes);
  }
  std::string start(std::min<std::uint64_t>(bytes, 6), '\0');
  read_bytes(path, 0, std::as_writable_bytes(std::span(start)));
  if (start == "\x93NUMPY") throw usage_error("{} has a .npy header; write it with numpy's tofile", path.string());
  visit_stored(type, [&]<typename T>(T /*zero*/) {
    if constexpr (!std::is_integral_v<T>) refuse_nan<T>(path, n * info(type).lanes);
  });
  return n;
}

}  // namespace scanbench
