// A vector that is held as the input stores it. Item i is the i-th that the scan meets, and slot i the i-th in memory.
#define PACKED_QUADS ((SCANBENCH_STORED_BYTES + 15) / 16)
struct PackedVector { uvec4 quads[PACKED_QUADS]; };

uint slot_of(uint item) { return SCANBENCH_REVERSE != 0 ? VECTOR_ITEMS - 1 - item : item; }

// The index of this lane's first item in stripe v.
uint vector_start(uint tile, uint v) { return run_start(tile) + lane() * VECTOR_ITEMS + v * STRIPE_ITEMS; }

bool is_whole(uint tile) { return is_stored(tile * TILE) && is_stored(tile * TILE + TILE - 1); }

// Of the vector that begins at this index: its number in memory, and how many of its slots lie inside the array.
uint vector_at(uint index) { return position_of(index) / VECTOR_ITEMS; }
uint filled_slots(uint index) {
  return min(pass.stored_count - min(vector_at(index) * VECTOR_ITEMS, pass.stored_count), VECTOR_ITEMS);
}

// Loads need no branch: a vector outside the array reads the last one in memory instead, and that one is read whole.
// In place it must stay within its own tile, which in reverse ends at the start of memory.
uint last_vector() { return (pass.stored_count - 1) / VECTOR_ITEMS; }
uint nearest_vector(uint index) {
  if (SCANBENCH_IN_PLACE != 0 && SCANBENCH_REVERSE != 0) index = min(index, pass.count - 1);
  return min(vector_at(index), last_vector());
}

StoredElement stored_in(PackedVector vector, uint slot) {
  StoredElement stored;
  if (SCANBENCH_STORED_BYTES == 2) {
    stored.word[0] = vector.quads[0][slot / 2] >> slot % 2 * 16 & 0xFFFFu;
  } else {
    [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) stored.word[w] = vector.quads[w / 4][(slot * STORED_WORDS + w) % 4];
  }
  return stored;
}

// Quad q of a vector, with the identity in all but the first `filled` slots.
uvec4 padded(uvec4 quad, uint q, uint filled) {
  StoredElement neutral = to_stored(plain_identity());
  uvec4 padding;
  [[unroll]] for (uint w = 0; w < 4; ++w) padding[w] = neutral.word[(4 * q + w) % STORED_WORDS];
  uvec4 bytes = uvec4(filled * SCANBENCH_STORED_BYTES);
  if (SCANBENCH_STORED_BYTES == 2) {
    padding = mix(padding * 0x10001u, quad & 0xFFFFu | padding << 16, greaterThan(bytes, uvec4(0, 4, 8, 12)));
  }
  return mix(padding, quad, greaterThanEqual(bytes, uvec4(4, 8, 12, 16)));
}

void load_packed(uint tile, out PackedVector vectors[ROWS], bool atomically) {
  [[unroll]] for (uint v = 0; v < ROWS; ++v) {
    uint first = nearest_vector(vector_start(tile, v)) * PACKED_QUADS;
    [[unroll]] for (uint q = 0; q < PACKED_QUADS; ++q) vectors[v].quads[q] = read_quad(MEMORY_INPUT, first + q, atomically);
  }
  if (!is_whole(tile)) {
    [[unroll]] for (uint v = 0; v < ROWS; ++v) {
      uint filled = filled_slots(vector_start(tile, v));
      [[unroll]] for (uint q = 0; q < PACKED_QUADS; ++q) vectors[v].quads[q] = padded(vectors[v].quads[q], q, filled);
    }
  }
}

// Writes the vector that begins at this index, unless the end of the array cuts it.
void store_packed(uint index, PackedVector vector, bool atomically) {
  uint number = vector_at(index);
  if (number < pass.stored_count / VECTOR_ITEMS) {
    [[unroll]] for (uint q = 0; q < PACKED_QUADS; ++q) {
      write_quad(MEMORY_OUTPUT, number * PACKED_QUADS + q, vector.quads[q], atomically);
    }
  }
}

// At most one vector of an array is cut. Handling it apart keeps every other store a single instruction.
void store_cut_vector(uint tile, PackedVector vectors[ROWS], bool atomically) {
  if (VECTOR_ITEMS > 1 && !is_whole(tile)) {
    PackedVector cut = vectors[0];
    uint filled = 0;
    [[unroll]] for (uint v = 0; v < ROWS; ++v) {
      bool is_cut = vector_at(vector_start(tile, v)) == last_vector();
      cut.quads[0] = mix(cut.quads[0], vectors[v].quads[0], bvec4(is_cut));
      filled = is_cut ? pass.stored_count % VECTOR_ITEMS : filled;
    }
    if (SCANBENCH_IN_PLACE != 0 && atomically) {
      write_cut_quad(MEMORY_OUTPUT, last_vector(), cut.quads[0], filled * SCANBENCH_STORED_BYTES);
    } else {
      [[unroll]] for (uint slot = 0; slot < VECTOR_ITEMS - 1; ++slot) {
        if (slot < filled) write_stored(last_vector() * VECTOR_ITEMS + slot, stored_in(cut, slot));
      }
    }
  }
}
