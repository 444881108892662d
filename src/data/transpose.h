// Turns columns into rows, and back. The array is a batch of matrices, each of which is transposed on its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "data/data.h"

namespace scanbench {

// Of the source.
struct Matrix {
  std::uint64_t rows;
  std::uint64_t columns;
  std::size_t element_bytes;
};

// Unlike a vector it starts with no values, so that the cores which fill it also share the work of mapping its pages.
using RawBytes = std::unique_ptr<std::byte[]>;
RawBytes raw_bytes(std::size_t size);

// Of whole matrices, on all cores.
RawBytes transpose(const Matrix& matrix, std::span<const std::byte> source);

// It holds nothing, but reads the source in short runs.
Reader transposed(const Matrix& matrix, Reader source);

// It reads `count` elements from `first` on, which are whole matrices, and holds them. That is many times faster.
Reader held_transposed(const Matrix& matrix, const Reader& source, std::uint64_t first, std::uint64_t count);

// Where the element with this index in the source lies in the target.
std::uint64_t transposed_index(const Matrix& matrix, std::uint64_t index);

}  // namespace scanbench
