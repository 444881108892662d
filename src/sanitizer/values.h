// Takes a value of any type apart into 32-bit words, and puts it together again.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sanitizer/editor.h"

namespace scanbench::sanitizer {

// A scalar of up to 32 bits, or half of a wider one.
struct Word {
  Operands path;  // The indices that lead to its scalar.
  Id scalar = 0;  // That one's type.
  std::uint32_t half = 0;
  std::uint32_t offset = 0;
  std::uint32_t bytes = 4;
};

// A buffer's types have offsets and strides. Those in shared memory have none, and are taken to be packed.
class Layout {
 public:
  Layout(const Editor& editor, bool is_packed) : editor_(editor), is_packed_(is_packed) {}

  // Of a struct, an array, a matrix or a vector.
  [[nodiscard]] Id part_type(Id type, std::uint32_t part) const;
  [[nodiscard]] std::uint32_t part_offset(Id type, std::uint32_t part) const;
  [[nodiscard]] std::uint32_t parts(Id type) const;  // 0 for a scalar, and for an array with no size.

  // Nothing for a value that is too large to trace, or that holds a pointer, or a buffer's matrix.
  [[nodiscard]] std::optional<std::vector<Word>> words_of(Id type) const;

 private:
  [[nodiscard]] std::uint32_t packed_bytes(Id type) const;
  bool add_words(Id type, const Word& at, std::vector<Word>& words) const;

  const Editor& editor_;
  bool is_packed_;
};

// Runs of up to `most` words that lie side by side.
std::vector<std::span<const Word>> runs_of(const std::vector<Word>& words, std::size_t most);

// Each emits code. A quad is a uvec4.
Id quad_from(Editor& editor, Id value, std::span<const Word> words);
Id with_quad(Editor& editor, Id value, Id type, std::span<const Word> words, Id quad);

}  // namespace scanbench::sanitizer
