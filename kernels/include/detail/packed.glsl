// Moves quads between memory and registers. They stay as the input stores them, so that a narrow type costs no register
// for each element.
//
// A vector is always 16 bytes of the output, or one wider element. An input that is converted fills only the first half
// word, word or two words of it. Item i of a vector is the i-th that the scan meets, and slot i the i-th in memory.
#extension GL_KHR_memory_scope_semantics : require

#define PACKED_QUADS ((SCANBENCH_STORED_BYTES + 15) / 16)
struct PackedVector { uvec4 quads[PACKED_QUADS]; };

// From the order of the scan to that of memory, or back.
uint mirrored(uint i, uint count) { return SCANBENCH_REVERSE != 0 ? count - 1 - i : i; }
uint slot_of(uint item) { return mirrored(item, VECTOR_ITEMS); }
uint memory_lane() { return mirrored(lane(), SUBGROUP_SIZE); }

#include "lanes.glsl"

bool is_whole(uint tile) { return is_stored(tile * TILE) && is_stored(tile * TILE + TILE - 1); }

// The number of the run's lowest vector in memory. In reverse, the last runs begin below 0.
int run_vector(uint tile) {
  int first = int(run_start(tile) / VECTOR_ITEMS);
  return SCANBENCH_REVERSE != 0 ? int(pass.count / VECTOR_ITEMS) - first - RUN_ITEMS / VECTOR_ITEMS : first;
}

// How many slots of the vector with this number lie inside the array.
uint filled_slots(int vector) {
  return min(STORED_COUNT - min(uint(vector * VECTOR_ITEMS), STORED_COUNT), VECTOR_ITEMS);
}

// A quad is named by `first`, which depends on the lane, and a constant `offset`. So one address serves all of a lane's
// accesses, where each would otherwise keep two registers from its load to its store.
bool is_among(int first, uint offset, uint vectors) {
  bool is_below_end = int(offset) < int(vectors * PACKED_QUADS) - first;
  bool is_from_start = SCANBENCH_REVERSE == 0 || int(offset) >= -first;
  return is_below_end && is_from_start;
}

// The end of the array may cut one vector. That one is read whole, and written apart.
bool is_read(int first, uint offset) { return is_among(first, offset, (STORED_COUNT + VECTOR_ITEMS - 1) / VECTOR_ITEMS); }
uint whole_vectors() { return STORED_COUNT / VECTOR_ITEMS; }

StoredElement stored_in(PackedVector vector, uint slot) {
  StoredElement stored;
  if (SCANBENCH_STORED_BYTES == 1) {
    stored.word[0] = vector.quads[0][slot / 4] >> slot % 4 * 8 & 0xFFu;
  } else if (SCANBENCH_STORED_BYTES == 2) {
    stored.word[0] = vector.quads[0][slot / 2] >> slot % 2 * 16 & 0xFFFFu;
  } else {
    [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) stored.word[w] = vector.quads[w / 4][(slot * STORED_WORDS + w) % 4];
  }
  return stored;
}

// Of a quad that has been scanned, and so holds the output's type.
OutputElement output_in(uvec4 quad, uint slot) {
  OutputElement element;
  [[unroll]] for (uint w = 0; w < SCANBENCH_OUTPUT_WORDS; ++w) element.word[w] = quad[(slot * SCANBENCH_OUTPUT_BYTES / 4 + w) % 4];
  if (SCANBENCH_OUTPUT_BYTES == 2) element.word[0] >>= slot % 2 * 16;
  return element;
}

#if SCANBENCH_CONVERTS
// The input's type may be too narrow for the identity. So padding is zeros, and the last word counts the slots it takes.
uvec4 padded(uvec4 quad, uint q, uint filled) {
  int bits = int(8 * SCANBENCH_STORED_BYTES * filled);
  return uvec4(bitfieldExtract(quad.x, 0, min(bits, 32)), bitfieldExtract(quad.y, 0, max(bits - 32, 0)), 0, VECTOR_ITEMS - filled);
}

bool is_padding(PackedVector vector, uint slot) { return vector.quads[0].w >= VECTOR_ITEMS - slot; }
#else
// Quad q of a vector, with the identity in all but the first `filled` slots.
uvec4 padded(uvec4 quad, uint q, uint filled) {
  StoredElement neutral = to_output(plain_identity());
  uvec4 padding;
  [[unroll]] for (uint w = 0; w < 4; ++w) padding[w] = neutral.word[w % STORED_WORDS];
  [[unroll]] for (uint w = 4; w < STORED_WORDS; ++w) padding[w % 4] = mix(padding[w % 4], neutral.word[w], w / 4 == q);
  uvec4 bytes = uvec4(filled * SCANBENCH_STORED_BYTES);
  if (SCANBENCH_STORED_BYTES == 2) {
    padding = mix(padding * 0x10001u, quad & 0xFFFFu | padding << 16, greaterThan(bytes, uvec4(0, 4, 8, 12)));
  }
  return mix(padding, quad, greaterThanEqual(bytes, uvec4(4, 8, 12, 16)));
}
#endif

// Either gives read_packed, write_packed and write_cut_vector. Outside the array, a read gives zeros.
#if SCANBENCH_HAS_COLUMNS
#include "gathered.glsl"
#else
uvec4 read_packed(int first, uint offset, bool atomically) {
  const uint BYTES = min(VECTOR_ITEMS * SCANBENCH_STORED_BYTES, 16);
  MemoryPlace place = MEMORY_PLACE_IN(MEMORY_INPUT, first, BYTES);
  uvec4 quad = uvec4(0);
  if (is_read(first, offset)) {
#if SCANBENCH_CONVERTS
    uint number = first + offset;
    if (BYTES == 8) quad.xy = MEMORY_SOURCE_PAIR(place, offset);
    if (BYTES == 4) quad.x = MEMORY_SOURCE_WORD(place, offset);
    if (BYTES == 2) quad.x = MEMORY_SOURCE_WORD(MEMORY_INPUT, number / 2) >> number % 2 * 16;
#else
    quad = read_quad(place, offset, atomically);
#endif
  }
  return quad;
}

void write_packed(int first, uint offset, uvec4 quad, bool atomically) {
  MemoryPlace place = MEMORY_PLACE_IN(MEMORY_OUTPUT, first, 16);
  if (is_among(first, offset, whole_vectors())) write_quad(place, offset, quad, atomically);
}

void write_cut_vector(uvec4 quad, uint filled, bool atomically) {
  if (SCANBENCH_IN_PLACE != 0 && atomically) {
    write_cut_quad(MEMORY_OUTPUT, whole_vectors(), quad, filled * SCANBENCH_STORED_BYTES);
  } else {
    [[unroll]] for (uint slot = 0; slot < VECTOR_ITEMS - 1; ++slot) {
      if (slot < filled) write_output(whole_vectors() * VECTOR_ITEMS + slot, output_in(quad, slot));
    }
  }
}
#endif
