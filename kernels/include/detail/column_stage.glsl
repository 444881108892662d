// Moves the chunks of a tile of columns between the array, shared memory and registers. A cell holds one element, as the
// output stores it, and a slot is a vector of cells.
#if SCANBENCH_OUTPUT_BYTES == 2
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#define CellUnit uint16_t
#else
#define CellUnit uint
#endif

// Compilers move at most four cells in one access. So the halves of a slot of eight lie apart, in other banks.
const uint SLOT_CELLS = min(VECTOR_ITEMS, 4);
const uint UPPER_CELLS = (CHUNK_VECTORS * PLANE_SLOTS / 16 * 16 + 24) * SLOT_CELLS;

uint cell_in(uint slot, uint item) { return slot * SLOT_CELLS + item % SLOT_CELLS + item / SLOT_CELLS * UPPER_CELLS; }

// Of an item of the span's chunk.
uint cell_of(SpanPlace place, uint item) {
  uint cell = place.cell + item % VECTOR_ITEMS * cell_pitch();
  if (VECTOR_ITEMS > SLOT_CELLS) cell = cell_in(cell / VECTOR_ITEMS, cell % VECTOR_ITEMS);
  return cell + item / VECTOR_ITEMS * (PLANE_SLOTS * SLOT_CELLS);
}

// The cells are scalars, because some drivers write a component by rewriting its whole vector. The member before them
// aligns them, so that a compiler can still move a slot in one access.
shared struct {
  uvec4 alignment;
  CellUnit units[UPPER_CELLS * VECTOR_ITEMS / SLOT_CELLS * SCANBENCH_OUTPUT_WORDS];
} stage;

OutputElement get_cell(uint cell) {
  OutputElement element;
  [[unroll]] for (uint w = 0; w < SCANBENCH_OUTPUT_WORDS; ++w) {
    element.word[w] = uint(stage.units[cell * SCANBENCH_OUTPUT_WORDS + w]);
  }
  return element;
}

void set_cell(uint cell, OutputElement element) {
  [[unroll]] for (uint w = 0; w < SCANBENCH_OUTPUT_WORDS; ++w) {
    stage.units[cell * SCANBENCH_OUTPUT_WORDS + w] = CellUnit(element.word[w]);
  }
}

uvec4 pack_cells(uint cells[VECTOR_ITEMS]) {
  uvec4 vector;
  [[unroll]] for (uint w = 0; w < 4; ++w) {
#if SCANBENCH_OUTPUT_BYTES == 2
    vector[w] = packUint2x16(u16vec2(stage.units[cells[2 * w]], stage.units[cells[2 * w + 1]]));
#else
    vector[w] = get_cell(cells[w / SCANBENCH_OUTPUT_WORDS]).word[w % SCANBENCH_OUTPUT_WORDS];
#endif
  }
  return vector;
}

// Vector v of the chunk of a span.
uvec4 gather_vector(SpanPlace place, uint v) {
  uint cells[VECTOR_ITEMS];
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) cells[i] = cell_of(place, v * VECTOR_ITEMS + i);
  return pack_cells(cells);
}

// `zero` is 0. A compiler that knew so would keep halves unpacked from one use of a vector to the next, in twice the
// registers. For bf16 it costs no instruction.
Plain item_of(uvec4 vector, uint item, uint zero) {
#if SCANBENCH_OUTPUT_BYTES == 2 && SCANBENCH_WIDENS_BF16
  return uintBitsToFloat(item % 2 == 0 ? vector[item / 2] * (0x10000u + zero) : vector[item / 2] & 0xFFFF0000u + zero);
#elif SCANBENCH_OUTPUT_BYTES == 2
  return widen_pair(vector[item / 2] ^ zero)[item % 2];
#else
  uint words[SCANBENCH_OUTPUT_WORDS];
  [[unroll]] for (uint w = 0; w < SCANBENCH_OUTPUT_WORDS; ++w) words[w] = vector[item * SCANBENCH_OUTPUT_WORDS + w];
  return from_words(words);
#endif
}

Plain gather_item(SpanPlace place, uint item) {
#if SCANBENCH_OUTPUT_BYTES == 2
  return widen(get_cell(cell_of(place, item)).word[0]);
#else
  return from_words(get_cell(cell_of(place, item)).word);
#endif
}

// Between the order of the scan and that of memory, either way.
uint mirrored_item(uint item) { return SCANBENCH_REVERSE != 0 ? VECTOR_ITEMS - 1 - item : item; }
uint mirrored_index(uint index) { return SCANBENCH_REVERSE != 0 ? padding() + pass.stored_count - 1 - index : index; }
uint mirrored_vector(uint vector) {
  return SCANBENCH_REVERSE != 0 ? (padding() + pass.stored_count) / VECTOR_ITEMS - 1 - vector : vector;
}

// One item of a span, straight from the array. What lies outside the stream reaches no output.
Plain read_item(Band band, SpanPlace place, uint item) {
  uint index = index_in_span(band, place, item);
  bool reads = index >= band.begin && index < band.end && (SCANBENCH_IN_PLACE == 0 || place.column >= halo());
  Plain value = plain_identity();
  if (reads) value = to_plain(read_stored(mirrored_index(clamp(index, band.begin, band.end - 1)), true));
  return value;
}

// The number in memory of a vector, or of one nearby if that lies below the stream or outside the array.
uint nearest_vector(Band band, uint vector) {
  return mirrored_vector(max(min(vector, (band.end - 1) / VECTOR_ITEMS), padding() / VECTOR_ITEMS));
}

// As the input stores it.
uvec4 read_vector(uint number) {
#if SCANBENCH_CONVERTS
  const uint BYTES = VECTOR_ITEMS * SCANBENCH_STORED_BYTES;
  if (BYTES == 8) return MEMORY_SOURCE_PAIR(MEMORY_INPUT, number).xyxy;
  return uvec4(MEMORY_SOURCE_WORD(MEMORY_INPUT, number * BYTES / 4) >> number * BYTES % 4 * 8);
#else
  return MEMORY_SOURCE_QUAD(MEMORY_INPUT, number);
#endif
}

// In the order in which they are needed. In place, an invocation reads only what it will store, and any vector that it
// shares with another workgroup atomically. One branch serves all the loads, or each would wait for the one before.
void read_vectors(Band band, Moves moves, uint down, out uvec4 vectors[SPAN_VECTORS]) {
  if (!moves.is_needed) return;
#if SCANBENCH_IN_PLACE
  uint whole = whole_vectors(band), last = moves.writes[CHUNK_VECTORS - 1] + distance_down(SPAN_VECTORS - CHUNK_VECTORS);
  uint cut_at_start = uint(band.begin % VECTOR_ITEMS != 0), cut_at_end = uint(band.end % VECTOR_ITEMS != 0);
  if (crosses_edge(band, moves) || max(moves.writes[0] + down, last + down) >= whole) {
    [[unroll]] for (uint v = 0; v < SPAN_VECTORS; ++v) {
      uint vector = moves.writes[v % CHUNK_VECTORS] + down + distance_down(v - v % CHUNK_VECTORS);
      vectors[v] = uvec4(0);
      if (vector + cut_at_start < cut_at_start + whole + cut_at_end) {
        vectors[v] = read_quad(MEMORY_INPUT, nearest_vector(band, first_whole_vector(band) + vector), true);
      }
    }
    return;
  }
#endif
  [[unroll]] for (uint i = 0; i < SPAN_VECTORS; ++i) {
    uint v = WALKS ? i : SPAN_VECTORS - 1 - i;
    vectors[v] = read_vector(nearest_vector(band, moves.reads[v % CHUNK_VECTORS] + down + (v - v % CHUNK_VECTORS) * pass.columns));
  }
}

// Takes a vector as the input stores it.
void stage_vector(uint slot, uvec4 vector) {
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) {
    uint first_byte = mirrored_item(i) * SCANBENCH_STORED_BYTES;
#if SCANBENCH_OUTPUT_BYTES == 2
    stage.units[cell_in(slot, i)] = unpackUint2x16(vector[first_byte / 4])[first_byte / 2 % 2];
#else
    StoredElement stored;
    [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) stored.word[w] = vector[first_byte / 4 + w] >> first_byte % 4 * 8;
    if (SCANBENCH_STORED_BYTES < 4) stored.word[0] &= SCANBENCH_STORED_BYTES == 1 ? 0xFFu : 0xFFFFu;
    set_cell(cell_in(slot, i), converted(stored));
#endif
  }
}

// It ends in a barrier.
void stage_chunk(Moves moves, uvec4 vectors[SPAN_VECTORS], uint chunk) {
  if (moves.is_needed) {
    [[unroll]] for (uint v = 0; v < CHUNK_VECTORS; ++v) stage_vector(moves.slots[v], vectors[chunk * CHUNK_VECTORS + v]);
  }
  barrier();
}

// Stores those elements of a vector that are the stream's, and in place the strip's. Only in place is that frequent.
void store_cut_vector(Band band, Moves moves, uint vector, uint slot) {
  uint index = (first_whole_vector(band) + vector) * VECTOR_ITEMS;
  int first = int(band.begin - index), end = int(band.end - index);
  if (crosses_edge(band, moves)) first = max(first, -moves.column), end = min(end, int(band.width) - moves.column);
  for (int i = 0; i < VECTOR_ITEMS; i += SCANBENCH_IN_PLACE != 0 ? 1 : 1 + int(unknown_zero())) {
    if (i >= first && i < end) write_output(mirrored_index(index + i), get_cell(cell_in(slot, i)), true);
  }
}

uvec4 unstaged_vector(uint slot) {
  uint cells[VECTOR_ITEMS];
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) cells[i] = cell_in(slot, mirrored_item(i));
  return pack_cells(cells);
}

// It begins with a barrier. Each invocation reads only its own slots, so it may stage another chunk at once.
void store_chunk(Band band, Moves moves, uint down, bool atomically) {
  uint whole = whole_vectors(band);
  bool cuts_all = SCANBENCH_IN_PLACE != 0 && (atomically || crosses_edge(band, moves)), may_cut = cuts_all;
  uint limit = cuts_all ? 0 : whole;
  barrier();
  [[unroll]] for (uint v = 0; v < CHUNK_VECTORS; ++v) {
    uint vector = moves.writes[v] + down;
    if (vector < limit) MEMORY_TARGET_QUAD(MEMORY_OUTPUT, mirrored_vector(first_whole_vector(band) + vector)) = unstaged_vector(moves.slots[v]);
    may_cut = any(bvec3(may_cut, vector == whole, v < 2 && vector == ~0u));
  }
  if (may_cut) [[unroll]] for (uint v = 0; v < CHUNK_VECTORS; ++v) {
    uint vector = moves.writes[v] + down;
    if (vector >= limit && vector + 1 < whole + 2) store_cut_vector(band, moves, vector, moves.slots[v]);
  }
}
