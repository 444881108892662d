// Elements as the input and the output store them, and their conversion to and from the values that are scanned.
// An index counts in the order of the scan, and a position in the order of memory.
#ifndef SCANBENCH_STORED_GLSL
#define SCANBENCH_STORED_GLSL

#if SCANBENCH_ADAPTED
#define STORED_COUNT pass.stored_count
#else
#define STORED_COUNT pass.count
#endif

// An element of less than a word lies in the low bits of its word.
#define STORED_WORDS ((SCANBENCH_STORED_BYTES + 3) / 4)
struct StoredElement { uint word[STORED_WORDS]; };

#define SCANBENCH_OUTPUT_WORDS ((SCANBENCH_OUTPUT_BYTES + 3) / 4)
#if SCANBENCH_CONVERTS
struct OutputElement { uint word[SCANBENCH_OUTPUT_WORDS]; };
#else
#define OutputElement StoredElement
#endif

// In reverse the indices begin with padding, so that vectors stay aligned in memory whatever the length.
uint position_of(uint index) { return SCANBENCH_REVERSE != 0 ? pass.count - 1 - index : index; }
bool is_stored(uint index) { return position_of(index) < STORED_COUNT; }

// Some drivers load in a branch that no invocation takes, so a position is clamped even where it has been checked.
uint nearest_position(uint index) { return min(position_of(index), STORED_COUNT - 1); }

#if SCANBENCH_HAS_COLUMNS
// Columns are scanned as the rows of the transposed array. This turns a position there into one in memory.
uint in_memory(uint position) {
  uint row = position / pass.row_length, entry = row / pass.columns;
  return (entry * pass.row_length + position % pass.row_length) * pass.columns + row % pass.columns;
}
#else
uint in_memory(uint position) { return position; }
#endif

StoredElement read_stored(uint position) {
  StoredElement stored;
  if (SCANBENCH_STORED_BYTES == 1) {
    stored.word[0] = MEMORY_SOURCE_WORD(MEMORY_INPUT, position / 4) >> position % 4 * 8 & 0xFFu;
  } else if (SCANBENCH_STORED_BYTES == 2) {
    stored.word[0] = MEMORY_SOURCE_WORD(MEMORY_INPUT, position / 2) >> position % 2 * 16 & 0xFFFFu;
  } else if (SCANBENCH_STORED_BYTES < 16) {
    [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) {
      stored.word[w] = MEMORY_SOURCE_WORD(MEMORY_INPUT, position * STORED_WORDS + w);
    }
  } else {
    [[unroll]] for (uint w = 0; w < STORED_WORDS; w += 4) {
      uvec4 quad = MEMORY_SOURCE_QUAD(MEMORY_INPUT, (position * STORED_WORDS + w) / 4);
      [[unroll]] for (uint i = 0; i < 4; ++i) stored.word[w + i] = quad[i];
    }
  }
  return stored;
}

// The target is written in units: halves for f16 and bf16, and otherwise words.
#if SCANBENCH_OUTPUT_BYTES == 2
void write_unit(MemoryPlace place, uint offset, uint bits) { MEMORY_TARGET_HALF(place, offset) = uint16_t(bits); }
#else
void write_unit(MemoryPlace place, uint offset, uint bits) { MEMORY_TARGET_WORD(place, offset) = bits; }
#endif

void write_output(uint position, OutputElement element) {
  if (SCANBENCH_OUTPUT_BYTES < 16) {
    [[unroll]] for (uint w = 0; w < SCANBENCH_OUTPUT_WORDS; ++w) {
      write_unit(MEMORY_OUTPUT, position * SCANBENCH_OUTPUT_WORDS + w, element.word[w]);
    }
  } else {
    [[unroll]] for (uint w = 0; w < SCANBENCH_OUTPUT_WORDS; w += 4) {
      MEMORY_TARGET_QUAD(MEMORY_OUTPUT, (position * SCANBENCH_OUTPUT_WORDS + w) / 4) =
          uvec4(element.word[w], element.word[w + 1], element.word[w + 2], element.word[w + 3]);
    }
  }
}

// The same value in the output's type.
#if !SCANBENCH_CONVERTS
OutputElement converted(StoredElement stored) { return stored; }
#elif SCANBENCH_WIDENS_F16 || SCANBENCH_WIDENS_BF16
OutputElement converted(StoredElement stored) { return OutputElement(uint[](floatBitsToUint(widen(stored.word[0])))); }
#else
OutputElement converted(StoredElement stored) {
  int with_sign = bitfieldExtract(int(stored.word[0]), 0, 8 * SCANBENCH_STORED_BYTES);
  uvec2 words = SCANBENCH_INPUT_HAS_SIGN != 0 ? uvec2(with_sign, with_sign >> 31) : uvec2(stored.word[0], 0);
  OutputElement wide;
  [[unroll]] for (uint w = 0; w < SCANBENCH_OUTPUT_WORDS; ++w) wide.word[w] = words[w];
  return wide;
}
#endif

#if SCANBENCH_SELECTS
// Select scans a count: 1 for each element that has a bit set, other than the sign of a float.
Plain to_plain(StoredElement stored) {
  uint bits = 0;
  [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) {
    bits |= stored.word[w] & ~uint(w % 2 == 0 ? SCANBENCH_EVEN_SIGN : SCANBENCH_ODD_SIGN);
  }
  return uint(bits != 0);
}

// Select stores the elements themselves, so this only ever converts a count of 0, as padding.
OutputElement to_output(Plain value) {
  OutputElement element;
  [[unroll]] for (uint w = 0; w < SCANBENCH_OUTPUT_WORDS; ++w) element.word[w] = value;
  return element;
}
#elif SCANBENCH_IS_NARROW
Plain to_plain(StoredElement stored) { return widen(stored.word[0]); }
OutputElement to_output(Plain value) { return OutputElement(uint[](narrow(value))); }
#else
Plain to_plain(StoredElement stored) { return from_words(converted(stored).word); }

OutputElement to_output(Plain value) {
  OutputElement element;
  [[unroll]] for (uint w = 0; w < SCANBENCH_OUTPUT_WORDS; ++w) element.word[w] = word_of(value, w);
  return element;
}
#endif

#endif
