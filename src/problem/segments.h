// Which elements are scanned together. All arithmetic on rows is here.
#pragma once

#include <cstdint>
#include <string>

#include "base/names.h"

namespace scanbench {

// How an array is cut into segments, each of which is scanned on its own. They are the same in either direction.
enum class Segmenting {
  None,
  Rows,   // Of equal length. The last may be short.
  Flags,  // A byte for each element, which is not 0 where a segment begins.
  Keys,   // A u32 for each element. A segment is a run of equal keys.
};

const Names& names_of(Segmenting);

struct Segments {
  Segmenting by = Segmenting::None;
  std::uint64_t length = 0;  // Of a row; or the mean of generated flags or keys; or 0 for those of the user's file.

  bool operator==(const Segments&) const = default;

  [[nodiscard]] bool any() const { return by != Segmenting::None; }
  [[nodiscard]] bool are_rows() const { return by == Segmenting::Rows; }
  // Of the flag or the key beside each element; 0 if there is none.
  [[nodiscard]] std::uint32_t head_bytes() const {
    return by == Segmenting::Keys ? 4 : by == Segmenting::Flags ? 1 : 0;
  }
  // 0 unless they are rows.
  [[nodiscard]] std::uint64_t row_length() const { return are_rows() ? length : 0; }
  // The rows that n elements make. Without rows, the whole array counts as one.
  [[nodiscard]] std::uint64_t rows_in(std::uint64_t n) const { return are_rows() ? (n + length - 1) / length : 1; }
  // For rows: the first index from `index` on at which one begins.
  [[nodiscard]] std::uint64_t next_row_start(std::uint64_t index) const { return rows_in(index) * length; }

  // "none", "rows:64" or "flags".
  [[nodiscard]] std::string name() const;
};

constexpr Segments rows_of(std::uint64_t length) { return {Segmenting::Rows, length}; }

// Reads what Segments::name gives. Throws a usage error.
Segments parse_segments(const std::string& text);

}  // namespace scanbench
