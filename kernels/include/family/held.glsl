// A subgroup's run of a tile, held as the quads of the input. Item i of a vector is the i-th that the scan meets, and
// slot i is the i-th in memory.
#define VECTOR_QUADS ((SCANBENCH_STORED_BYTES + 15) / 16)

uvec4 held[ROWS][VECTOR_QUADS];

uint slot_of(uint item) { return SCANBENCH_REVERSE != 0 ? VECTOR_ITEMS - 1 - item : item; }

// The index of this invocation's first item in a row.
uint row_start(uint tile, uint r) { return run_start(tile) + lane() * VECTOR_ITEMS + r * ROW_ITEMS; }

bool is_whole(uint tile) { return is_stored(tile * TILE) && is_stored(tile * TILE + TILE - 1); }

// Of the vector that begins at this index: its number in memory, and how many of its slots lie inside the array.
uint vector_at(uint index) { return position_of(index) / VECTOR_ITEMS; }
uint filled_slots(uint index) {
  return min(pass.stored_count - min(vector_at(index) * VECTOR_ITEMS, pass.stored_count), VECTOR_ITEMS);
}

// Loads need no branch: a vector outside the array reads the last one instead, and that one is read whole.
uint last_vector() { return (pass.stored_count - 1) / VECTOR_ITEMS; }
uint nearest_vector(uint index) { return min(vector_at(index), last_vector()); }

StoredElement stored_in(uvec4 quads[VECTOR_QUADS], uint slot) {
  StoredElement stored;
#if SCANBENCH_STORED_BYTES == 2
  stored.word[0] = quads[0][slot / 2] >> slot % 2 * 16 & 0xFFFFu;
#else
  [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) stored.word[w] = quads[w / 4][(slot * STORED_WORDS + w) % 4];
#endif
  return stored;
}

StoredElement held_item(uint r, uint item) { return stored_in(held[r], slot_of(item)); }

// Quad q of a vector, with the identity in all but the first `filled` slots.
uvec4 padded(uvec4 quad, uint q, uint filled) {
  StoredElement neutral = stored_identity();
  uvec4 padding;
  [[unroll]] for (uint w = 0; w < 4; ++w) padding[w] = neutral.word[(4 * q + w) % STORED_WORDS];
  uvec4 bytes = uvec4(filled * SCANBENCH_STORED_BYTES);
#if SCANBENCH_STORED_BYTES == 2
  padding = mix(padding * 0x10001u, quad & 0xFFFFu | padding << 16, greaterThan(bytes, uvec4(0, 4, 8, 12)));
#endif
  return mix(padding, quad, greaterThanEqual(bytes, uvec4(4, 8, 12, 16)));
}

void load_held(uint tile) {
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    uint first = nearest_vector(row_start(tile, r)) * VECTOR_QUADS;
    [[unroll]] for (uint q = 0; q < VECTOR_QUADS; ++q) held[r][q] = MEMORY_INPUT_QUAD(first + q);
  }
  if (!is_whole(tile)) {
    [[unroll]] for (uint r = 0; r < ROWS; ++r) {
      uint filled = filled_slots(row_start(tile, r));
      [[unroll]] for (uint q = 0; q < VECTOR_QUADS; ++q) held[r][q] = padded(held[r][q], q, filled);
    }
  }
}

// Writes the row's vector, unless the end of the array cuts it.
void store_held(uint tile, uint r) {
  uint vector = vector_at(row_start(tile, r));
  if (vector < pass.stored_count / VECTOR_ITEMS) {
    [[unroll]] for (uint q = 0; q < VECTOR_QUADS; ++q) MEMORY_OUTPUT_QUAD(vector * VECTOR_QUADS + q) = held[r][q];
  }
}

// At most one vector of an array is cut. Handling it apart keeps every row's store a single instruction.
void store_cut_vector(uint tile) {
#if VECTOR_ITEMS > 1
  if (is_whole(tile)) return;
  uvec4 cut[1] = held[0];
  uint filled = 0;
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    bool is_cut = vector_at(row_start(tile, r)) == last_vector();
    cut[0] = mix(cut[0], held[r][0], bvec4(is_cut));
    filled = is_cut ? pass.stored_count % VECTOR_ITEMS : filled;
  }
  [[unroll]] for (uint slot = 0; slot < VECTOR_ITEMS - 1; ++slot) {
    if (slot < filled) write_stored(last_vector() * VECTOR_ITEMS + slot, stored_in(cut, slot));
  }
#endif
}
