#include "data/input_files.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>
#include <memory>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/numbers.h"
#include "data/offsets.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little, "input files and device memory are read as they are");

void read_bytes(const fs::path& path, std::uint64_t offset, std::span<std::byte> bytes) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  if (!file) throw usage_error("cannot read {} at byte {}", path.string(), offset);
}

// A raw file, described as an .npy file would be.
NpyHeader raw_header(const fs::path& path, std::uint32_t bytes_each, const std::string& what) {
  if (!find_name(path.extension().string(), {".bin", ".raw"})) {
    throw usage_error("{} must be an .npy file, or a raw array named .bin or .raw, as numpy's tofile writes it",
                      path.string());
  }
  std::error_code error;
  const std::uint64_t bytes = file_size(path, error);
  if (error) throw usage_error("cannot read {}: {}", path.string(), error.message());
  const std::uint64_t n = bytes / bytes_each;
  if (n == 0 || n > kMaxSize || bytes % bytes_each != 0) {
    throw usage_error("{} has {} bytes, which is not 1 to 2^40 whole {} elements of {} bytes", path.string(), bytes,
                      what, bytes_each);
  }
  std::string start(std::min<std::uint64_t>(bytes, 6), '\0');
  read_bytes(path, 0, std::as_writable_bytes(std::span(start)));
  if (start == "\x93NUMPY")
    throw usage_error("{} has a .npy header, so name it .npy, or write it with numpy's tofile", path.string());
  return {.scalar_bytes = bytes_each, .shape = {n}, .scalars = n};
}

NpyHeader values_header(const fs::path& path, const Problem& problem) {
  return is_npy(path) ? read_npy_header(path) : raw_header(path, problem.input_bytes(), problem.type_name());
}

NpyHeader heads_header(const fs::path& path, const Segments& segments) {
  const std::string& what = name_of(segments.by);
  if (!is_npy(path)) return raw_header(path, segments.bytes_per_head(), what);
  NpyHeader header = read_npy_header(path);
  if (std::string_view("biu").find(header.dtype[0]) == std::string::npos || header.scalar_bytes > 8) {
    throw usage_error("{} has the dtype {}, and {} must be integers{}", path.string(), numpy_name(header), what,
                      segments.has_offsets() ? "" : " or booleans");
  }
  return header;
}

// Where the scalar with this index in C's order stands in Fortran's.
std::uint64_t fortran_index(std::uint64_t index, const Dimensions& shape) {
  std::uint64_t place = 0;
  for (auto size = shape.rbegin(); size != shape.rend(); index /= *size++) place = place * *size + index % *size;
  return place;
}

// Gives scalars in C's order, little-endian. The file is held in memory only if it is read out of order.
Reader scalars_of(const fs::path& path, const NpyHeader& header, bool is_read_across = false) {
  const bool is_held = header.is_fortran || is_read_across;
  const std::size_t size = header.scalar_bytes;
  const auto whole = std::make_shared<std::vector<std::byte>>(is_held ? header.scalars * size : 0);
  if (is_held) read_bytes(path, header.offset, *whole);
  return [=](std::uint64_t first, std::span<std::byte> bytes) {
    if (!is_held) read_bytes(path, header.offset + first * size, bytes);
    if (is_held && !header.is_fortran) std::memcpy(bytes.data(), whole->data() + first * size, bytes.size());
    for (std::size_t at = 0; header.is_fortran && at < bytes.size(); at += size)
      std::memcpy(&bytes[at], &(*whole)[fortran_index(first + at / size, header.shape) * size], size);
    for (std::size_t at = 0; header.is_big_endian && at < bytes.size(); at += size)
      std::ranges::reverse(bytes.subspan(at, size));
  };
}

std::vector<std::uint64_t> read_integers(const Reader& read, std::size_t size, std::uint64_t first, std::size_t count) {
  std::vector<std::byte> bytes(count * size);
  read(first, bytes);
  std::vector<std::uint64_t> values(count);
  for (std::size_t i = 0; i < count; ++i) std::memcpy(&values[i], &bytes[i * size], size);
  return values;
}

// Keys are cut to 32 bits, which does no harm as long as neighbours stay apart.
void inspect_heads(const fs::path& path, const Problem& problem, std::uint64_t n) {
  const NpyHeader header = heads_header(path, problem.segments);
  const std::string& what = name_of(problem.segments.by);
  if (header.scalars != n)
    throw usage_error("{} has {} {}, and the input has {} elements", path.string(), header.scalars, what, n);
  if (problem.segments.by != Segmenting::Keys || header.scalar_bytes <= 4) return;
  const Reader read = scalars_of(path, header);
  for (std::uint64_t first = 0; first < n; first += kChunkBytes) {
    const auto keys =
        read_integers(read, header.scalar_bytes, first, std::min<std::uint64_t>(kChunkBytes + 1, n - first));
    const auto merged = std::ranges::adjacent_find(keys, [](auto a, auto b) { return a != b && (a ^ b) << 32 == 0; });
    if (merged == keys.end()) continue;
    throw usage_error("{}: keys have 32 bits, and the one at index {} differs from the next only above them",
                      path.string(), first + (merged - keys.begin()));
  }
}

constexpr Segments kOffsets{Segmenting::Offsets};

NpyHeader offsets_header(const fs::path& path) {
  NpyHeader header = heads_header(path, kOffsets);
  if (header.dtype.starts_with('b') || header.shape.size() != 1 || header.scalars < 2 || header.scalars > kMostOffset)
    throw usage_error("{} must be a flat array of integers: an offset for each row, and then n", path.string());
  return header;
}

// A raw file does not tell its type, and NumPy's offsets are often of 64 bits.
std::string offsets_name(const fs::path& path) { return path.string() + (is_npy(path) ? "" : ", read as u32"); }

// Unsigned ones beyond 2^63 come out negative, which is refused as well.
std::vector<std::int64_t> offsets_in(const fs::path& path, const NpyHeader& header, std::uint64_t first,
                                     std::size_t count) {
  const int unused_bits = header.dtype.starts_with('i') ? 64 - 8 * static_cast<int>(header.scalar_bytes) : 0;
  std::vector<std::int64_t> offsets;
  for (const std::uint64_t bits : read_integers(scalars_of(path, header), header.scalar_bytes, first, count))
    offsets.push_back(static_cast<std::int64_t>(bits << unused_bits) >> unused_bits);
  return offsets;
}

}  // namespace

Type type_in(const fs::path& path) {
  const NpyHeader header = read_npy_header(path);
  if (const auto type = type_of(header.dtype)) return *type;
  throw usage_error("{} has the dtype {}; save it as booleans, as integers, or as floats of 16 to 64 bits",
                    path.string(), numpy_name(header));
}

Dimensions shape_in(const fs::path& path, const Problem& problem) {
  NpyHeader header = values_header(path, problem);
  if (!is_npy(path)) return header.shape;
  if (header.dtype != dtype_of(problem.element().input.component)) {
    throw usage_error("{} holds {}, so it cannot be scanned as {}; leave --type out, or convert the array",
                      path.string(), name_of(type_in(path)), problem.type_name());
  }
  if (problem.element().input.components == 1) return header.shape;
  if (header.shape.empty() || header.shape.back() != problem.element().input.components) {
    throw usage_error("{} has {} components, so that must be the last dimension of {}", problem.type_name(),
                      problem.element().input.components, path.string());
  }
  header.shape.pop_back();
  return header.shape;
}

std::uint64_t inspect_input(const InputFiles& files, const Problem& problem) {
  const std::uint64_t n = elements_in(shape_in(files.values, problem));
  if (!files.heads.empty() && !problem.segments.has_offsets()) inspect_heads(files.heads, problem, n);
  return n;
}

std::uint64_t inspect_offsets(const fs::path& path, std::uint64_t n) {
  const NpyHeader header = offsets_header(path);
  std::int64_t last = 0;
  for (std::uint64_t index = 0; index < header.scalars;) {
    for (const std::int64_t offset :
         offsets_in(path, header, index, std::min<std::uint64_t>(kChunkBytes, header.scalars - index))) {
      if (index == 0 && offset != 0)
        throw usage_error("{}: offsets begin at 0, and the one at index 0 is {}", offsets_name(path), offset);
      if (offset < last)
        throw usage_error("{}: the offsets go down at index {}, from {} to {}", offsets_name(path), index, last,
                          offset);
      last = offset;
      ++index;
    }
  }
  if (std::cmp_not_equal(last, n)) {
    throw usage_error("{}: offsets must end at n, which is {}, and the last, at index {}, is {}", offsets_name(path), n,
                      header.scalars - 1, last);
  }
  return header.scalars - 1;
}

std::uint64_t last_offset_in(const fs::path& path) {
  const NpyHeader header = offsets_header(path);
  const std::int64_t last = offsets_in(path, header, header.scalars - 1, 1)[0];
  if (last > 0) return static_cast<std::uint64_t>(last);
  throw usage_error("{}: the last offset, at index {}, is {}, so there is nothing to scan", offsets_name(path),
                    header.scalars - 1, last);
}

Reader file_heads(const fs::path& path, const Problem& problem) {
  const NpyHeader header = heads_header(path, problem.segments);
  return [read = scalars_of(path, header, problem.segments.has_offsets()), size = header.scalar_bytes,
          wanted = problem.segments.bytes_per_head()](std::uint64_t first, std::span<std::byte> bytes) {
    std::byte* next = bytes.data();
    for (const std::uint64_t value : read_integers(read, size, first, bytes.size() / wanted)) {
      const std::uint64_t head = wanted == 1 && value != 0 ? 1 : value;
      std::memcpy(std::exchange(next, next + wanted), &head, wanted);
    }
  };
}

// Any byte but 0 is true, as in NumPy. Kernels get only 0 and 1.
Data file_data(const InputFiles& files, const Problem& problem) {
  const NpyHeader header = values_header(files.values, problem);
  const auto read = [scalars = scalars_of(files.values, header, problem.segments.has_columns()),
                     each = problem.input_bytes() / header.scalar_bytes,
                     is_bool = problem.type == Type::Bool](std::uint64_t first, std::span<std::byte> elements) {
    scalars(first * each, elements);
    for (std::byte& byte : is_bool ? elements : elements.first(0)) byte = std::min(byte, std::byte{1});
  };
  return {read, !problem.rounds(), false, files.heads.empty() ? Reader() : file_heads(files.heads, problem)};
}

std::string output_header(const fs::path& path, const InputFiles& files, const Problem& problem,
                          std::uint64_t outputs) {
  if (!is_npy(path)) return {};
  const Shape tensor = problem.shape();
  const bool is_tensor = problem.segments.row_length() > 0 && elements_in(tensor.sizes) == problem.n;
  Dimensions shape = is_tensor              ? tensor.sizes
                     : is_npy(files.values) ? shape_in(files.values, problem)
                                            : Dimensions{problem.n};
  if (problem.mode == Mode::Select) shape = {outputs};
  if (problem.mode == Mode::Reduce)
    shape = is_tensor ? tensor.without_axis() : problem.segments.any() ? Dimensions{outputs} : Dimensions();
  const ElementFormat format = problem.element().output;
  if (format.components > 1) shape.push_back(format.components);
  return npy_header(format.component, shape);
}

}  // namespace scanbench
