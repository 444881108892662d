// Elements as the input and the output hold them. An index counts in the order of the scan, and a position in the order
// of memory.

// A narrow element is in the lower half of its word.
#define STORED_WORDS ((SCANBENCH_STORED_BYTES + 3) / 4)
struct StoredElement { uint word[STORED_WORDS]; };

// In reverse the indices begin with padding, so that vectors and rows stay aligned in memory whatever the length.
uint position_of(uint index) { return SCANBENCH_REVERSE != 0 ? pass.count - 1 - index : index; }
bool is_stored(uint index) { return position_of(index) < pass.stored_count; }

// Some drivers load in a branch that no invocation takes, so a position is clamped even where it has been checked.
uint nearest_position(uint index) { return min(position_of(index), pass.stored_count - 1); }

StoredElement read_stored(uint position) {
  StoredElement stored;
#if SCANBENCH_STORED_BYTES == 2
  stored.word[0] = MEMORY_INPUT_WORD(position / 2) >> position % 2 * 16 & 0xFFFFu;
#elif SCANBENCH_STORED_BYTES < 16
  [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) stored.word[w] = MEMORY_INPUT_WORD(position * STORED_WORDS + w);
#else
  [[unroll]] for (uint w = 0; w < STORED_WORDS; w += 4) {
    uvec4 quad = MEMORY_INPUT_QUAD((position * STORED_WORDS + w) / 4);
    [[unroll]] for (uint i = 0; i < 4; ++i) stored.word[w + i] = quad[i];
  }
#endif
  return stored;
}

void write_stored(uint position, StoredElement stored) {
#if SCANBENCH_STORED_BYTES == 2
  MEMORY_OUTPUT_HALF(position) = uint16_t(stored.word[0]);
#elif SCANBENCH_STORED_BYTES < 16
  [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) MEMORY_OUTPUT_WORD(position * STORED_WORDS + w) = stored.word[w];
#else
  [[unroll]] for (uint w = 0; w < STORED_WORDS; w += 4) {
    MEMORY_OUTPUT_QUAD((position * STORED_WORDS + w) / 4) =
        uvec4(stored.word[w], stored.word[w + 1], stored.word[w + 2], stored.word[w + 3]);
  }
#endif
}

#if SCANBENCH_SELECTS
// Select scans a count: 1 for each element that has a bit set, other than the sign of a float.
Plain to_plain(StoredElement stored) {
  uint bits = 0;
  [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) {
    bits |= stored.word[w] & ~uint(w % 2 == 0 ? SCANBENCH_EVEN_SIGN : SCANBENCH_ODD_SIGN);
  }
  return uint(bits != 0);
}

StoredElement stored_identity() {
  StoredElement stored;
  [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) stored.word[w] = 0;
  return stored;
}
#else
Plain to_plain(StoredElement stored) {
#if SCANBENCH_IS_NARROW
  return widen(stored.word[0]);
#else
  return from_words(stored.word);
#endif
}

StoredElement to_stored(Plain value) {
  StoredElement stored;
#if SCANBENCH_IS_NARROW
  stored.word[0] = narrow(value);
#else
  [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) stored.word[w] = word_of(value, w);
#endif
  return stored;
}

StoredElement stored_identity() { return to_stored(plain_identity()); }
#endif
