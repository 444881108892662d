#include "data/transpose.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "platform/native.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kBandElements = 1 << 14;

// With a constant size, memcpy is one instruction.
void scatter(const std::byte* source, std::byte* target, std::size_t count, std::size_t bytes, std::size_t stride) {
  const auto each = [&](auto size) {
    for (std::size_t i = 0; i < count; ++i) std::memcpy(target + i * stride * size, source + i * size, size);
  };
  if (bytes == 4) return each(std::integral_constant<std::size_t, 4>());
  if (bytes == 2) return each(std::integral_constant<std::size_t, 2>());
  each(bytes);
}

// Moves the rows from `first` to `end`, counted through the batch, within these columns.
void transpose_block(const Matrix& matrix, const std::byte* source, std::byte* target, std::uint64_t first,
                     std::uint64_t end, std::uint64_t column, std::uint64_t width) {
  const std::size_t bytes = matrix.element_bytes;
  for (std::uint64_t row = first; row < end; ++row) {
    const std::uint64_t index = row * matrix.columns + column;
    scatter(source + index * bytes, target + transposed_index(matrix, index) * bytes, width, bytes, matrix.rows);
  }
}

// For a part of the target that is no longer than a matrix. Each row of the source gives it one run of elements.
void read_part(const Matrix& matrix, const Reader& source, std::uint64_t first, std::span<std::byte> elements) {
  const auto [rows, columns, bytes] = matrix;
  const std::uint64_t count = elements.size() / bytes;
  std::vector<std::byte> run((count / rows + 1) * bytes);
  for (std::uint64_t i = 0; i < std::min(count, rows); ++i) {
    const std::uint64_t length = (count - i + rows - 1) / rows;
    source(transposed_index({columns, rows, bytes}, first + i), std::span(run).first(length * bytes));
    scatter(run.data(), &elements[i * bytes], length, bytes, rows);
  }
}

}  // namespace

std::uint64_t transposed_index(const Matrix& matrix, std::uint64_t index) {
  const std::uint64_t row = index / matrix.columns;
  return (row / matrix.rows * matrix.columns + index % matrix.columns) * matrix.rows + row % matrix.rows;
}

RawBytes raw_bytes(std::size_t size) {
  RawBytes bytes(new std::byte[size]);
  prefer_large_pages({bytes.get(), size});
  return bytes;
}

RawBytes transpose(const Matrix& matrix, std::span<const std::byte> source) {
  RawBytes target = raw_bytes(source.size());
  const std::uint64_t rows = source.size() / matrix.element_bytes / matrix.columns;
  const std::uint64_t width = std::min(matrix.columns, std::max<std::uint64_t>(64, kBandElements / matrix.rows));
  const std::uint64_t height = kBandElements / width;
  const std::uint64_t strips = (matrix.columns + width - 1) / width;
  parallel_for((rows + height - 1) / height * strips, [&](std::size_t block) {
    const std::uint64_t row = block / strips * height;
    const std::uint64_t column = block % strips * width;
    transpose_block(matrix, source.data(), target.get(), row, std::min(row + height, rows), column,
                    std::min(width, matrix.columns - column));
  });
  return target;
}

Reader held_transposed(const Matrix& matrix, const Reader& source, std::uint64_t first, std::uint64_t count) {
  const std::size_t bytes = matrix.element_bytes;
  const RawBytes read = raw_bytes(count * bytes);
  read_in_parallel(source, bytes, first, {read.get(), count * bytes});
  const auto held = std::make_shared<const RawBytes>(transpose(matrix, {read.get(), count * bytes}));
  return [held, bytes](std::uint64_t from, std::span<std::byte> elements) {
    std::memcpy(elements.data(), held->get() + from * bytes, elements.size());
  };
}

Reader transposed(const Matrix& matrix, Reader source) {
  return [matrix, source = std::move(source)](std::uint64_t first, std::span<std::byte> elements) {
    const std::size_t bytes = matrix.element_bytes;
    const std::uint64_t size = matrix.rows * matrix.columns;
    while (!elements.empty()) {
      const std::uint64_t left = elements.size() / bytes;
      const bool is_whole = first % size == 0 && left >= size;
      const std::uint64_t count = is_whole ? left / size * size : std::min(left, size - first % size);
      if (is_whole) {
        std::vector<std::byte> matrices(count * bytes);
        source(first, matrices);
        transpose_block(matrix, matrices.data(), elements.data(), 0, count / matrix.columns, 0, matrix.columns);
      } else {
        read_part(matrix, source, first, elements.first(count * bytes));
      }
      first += count;
      elements = elements.subspan(count * bytes);
    }
  };
}

}  // namespace scanbench
