// Loads and stores the quads of transposed columns. Their elements lie apart in memory, so each takes its own access.
#if VECTOR_ITEMS == 1
uint quad_in_memory(uint number) { return in_memory(number / PACKED_QUADS) * PACKED_QUADS + number % PACKED_QUADS; }

uvec4 read_packed(int first, uint offset, bool atomically) {
  uvec4 quad = uvec4(0);
  if (is_read(first, offset)) quad = read_quad(MEMORY_INPUT, quad_in_memory(first + offset), atomically);
  return quad;
}

void write_packed(int first, uint offset, uvec4 quad, bool atomically) {
  if (is_read(first, offset)) write_quad(MEMORY_OUTPUT, quad_in_memory(first + offset), quad, atomically);
}
#else
#include "atomic_elements.glsl"

// Where each slot of a vector lies in memory. Past the end, that is the last element. Only the first takes divisions.
void positions_of(uint number, out uint positions[VECTOR_ITEMS]) {
  uint first = number * VECTOR_ITEMS, position = in_memory(first);
  uint row = first % pass.row_length, column = first / pass.row_length % pass.columns;
  [[unroll]] for (uint slot = 0; slot < VECTOR_ITEMS; ++slot) {
    positions[slot] = min(position, pass.stored_count - 1);
    bool ends_column = ++row == pass.row_length;
    column += uint(ends_column);
    bool ends_entry = column == pass.columns;
    position += ends_entry ? 1 : ends_column ? 1 - (pass.row_length - 1) * pass.columns : pass.columns;
    row = ends_column ? 0 : row;
    column = ends_entry ? 0 : column;
  }
}

uvec4 read_packed(int first, uint offset, bool atomically) {
  uint positions[VECTOR_ITEMS];
  positions_of(first + offset, positions);
  uvec4 quad = uvec4(0);
  if (is_read(first, offset)) {
    [[unroll]] for (uint slot = 0; slot < VECTOR_ITEMS; ++slot) {
      StoredElement stored = read_stored(positions[slot], atomically);
      uint first_byte = slot * SCANBENCH_STORED_BYTES;
      [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) quad[first_byte / 4 + w] |= stored.word[w] << first_byte % 4 * 8;
    }
  }
  return quad;
}

void write_packed(int first, uint offset, uvec4 quad, bool atomically) {
  uint positions[VECTOR_ITEMS];
  positions_of(first + offset, positions);
  [[unroll]] for (uint slot = 0; slot < VECTOR_ITEMS; ++slot) {
    if (slot < filled_slots(first + int(offset))) write_output(positions[slot], output_in(quad, slot), atomically);
  }
}
#endif

// write_packed has done that.
void write_cut_vector(uvec4 quad, uint filled, bool atomically) {}
