// Elements as the input and the output store them, and their conversion to and from the values that are scanned.
// An index counts in the order of the scan, and a position in the order of memory.

// An element of less than a word lies in the low bits of its word.
#define STORED_WORDS ((SCANBENCH_STORED_BYTES + 3) / 4)
struct StoredElement { uint word[STORED_WORDS]; };

// In reverse the indices begin with padding, so that vectors stay aligned in memory whatever the length.
uint position_of(uint index) { return SCANBENCH_REVERSE != 0 ? pass.count - 1 - index : index; }
bool is_stored(uint index) { return position_of(index) < pass.stored_count; }

// Some drivers load in a branch that no invocation takes, so a position is clamped even where it has been checked.
uint nearest_position(uint index) { return min(position_of(index), pass.stored_count - 1); }

StoredElement read_stored(uint position) {
  StoredElement stored;
  if (SCANBENCH_STORED_BYTES == 2) {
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

// The target is written in units: halves for a 2-byte type, and otherwise words.
#if SCANBENCH_STORED_BYTES == 2
void write_unit(MemoryPlace place, uint offset, uint bits) { MEMORY_TARGET_HALF(place, offset) = uint16_t(bits); }
#else
void write_unit(MemoryPlace place, uint offset, uint bits) { MEMORY_TARGET_WORD(place, offset) = bits; }
#endif

void write_stored(uint position, StoredElement stored) {
  if (SCANBENCH_STORED_BYTES < 16) {
    [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) {
      write_unit(MEMORY_OUTPUT, position * STORED_WORDS + w, stored.word[w]);
    }
  } else {
    [[unroll]] for (uint w = 0; w < STORED_WORDS; w += 4) {
      MEMORY_TARGET_QUAD(MEMORY_OUTPUT, (position * STORED_WORDS + w) / 4) =
          uvec4(stored.word[w], stored.word[w + 1], stored.word[w + 2], stored.word[w + 3]);
    }
  }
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

// Select stores the elements themselves, so this only ever converts a count of 0, as padding.
StoredElement to_stored(Plain value) {
  StoredElement stored;
  [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) stored.word[w] = value;
  return stored;
}
#elif SCANBENCH_IS_NARROW
Plain to_plain(StoredElement stored) { return widen(stored.word[0]); }
StoredElement to_stored(Plain value) { return StoredElement(uint[](narrow(value))); }
#else
Plain to_plain(StoredElement stored) { return from_words(stored.word); }

StoredElement to_stored(Plain value) {
  StoredElement stored;
  [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) stored.word[w] = word_of(value, w);
  return stored;
}
#endif
