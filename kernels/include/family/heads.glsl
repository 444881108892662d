// The heads among an invocation's items, as one bit each: bit r * VECTOR_ITEMS + i for item i of row r.
#if SCANBENCH_KEYS && ROWS * VECTOR_ITEMS > 64
#error that many ROWS of keys would not fit in registers
#endif

#define HEAD_WORDS ((ROWS * VECTOR_ITEMS + 31) / 32)
const uint ALL_ITEMS = (1u << VECTOR_ITEMS) - 1;

uint head_bits[HEAD_WORDS];

uint heads_in_row(uint r) { return head_bits[r * VECTOR_ITEMS / 32] >> r * VECTOR_ITEMS % 32 & ALL_ITEMS; }
void flip_heads(uint r, uint items) { head_bits[r * VECTOR_ITEMS / 32] ^= items << r * VECTOR_ITEMS % 32; }

// The items of the vector at this index that lie inside the array.
uint stored_items(uint index) {
  uint slots = (1u << filled_slots(index)) - 1;
  return SCANBENCH_REVERSE != 0 ? bitfieldReverse(slots) >> 32 - VECTOR_ITEMS : slots;
}

#if HAS_MARKS
#define MARK_WORDS (SCANBENCH_KEYS != 0 ? VECTOR_ITEMS : (VECTOR_ITEMS + 3) / 4)
struct VectorMarks { uint word[MARK_WORDS]; };

VectorMarks read_marks(uint vector) {
  VectorMarks marks;
#if SCANBENCH_KEYS && VECTOR_ITEMS >= 4
  [[unroll]] for (uint w = 0; w < MARK_WORDS; w += 4) {
    uvec4 quad = MEMORY_MARKS_QUAD((vector * MARK_WORDS + w) / 4);
    [[unroll]] for (uint i = 0; i < 4; ++i) marks.word[w + i] = quad[i];
  }
#elif SCANBENCH_KEYS || VECTOR_ITEMS >= 4
  [[unroll]] for (uint w = 0; w < MARK_WORDS; ++w) marks.word[w] = MEMORY_MARKS_WORD(vector * MARK_WORDS + w);
#else
  marks.word[0] = MEMORY_MARKS_WORD(vector * VECTOR_ITEMS / 4) >> vector * VECTOR_ITEMS % 4 * 8;
#endif
  return marks;
}

uint mark_of(VectorMarks marks, uint item) {
#if SCANBENCH_KEYS
  return marks.word[slot_of(item)];
#else
  return marks.word[slot_of(item) / 4] & 0xFFu << slot_of(item) % 4 * 8;
#endif
}

void find_heads(uint tile) {
  VectorMarks marks[ROWS];
  [[unroll]] for (uint r = 0; r < ROWS; ++r) marks[r] = read_marks(nearest_vector(row_start(tile, r)));

  // Each lane takes a mark from the lane before it. The last lane gives the first its mark of the row before.
  uint of_row_before = mark_before(run_start(tile));
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    uint before = 0;
#if SCANBENCH_KEYS || SCANBENCH_REVERSE
    uint last = mark_of(marks[r], VECTOR_ITEMS - 1);
    before = subgroupShuffle(lane() == SUBGROUP_SIZE - 1 ? of_row_before : last, (lane() - 1) % SUBGROUP_SIZE);
    of_row_before = last;
#endif
    uint items = 0;
    [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) {
      items |= uint(is_head_after(before, mark_of(marks[r], i))) << i;
      before = mark_of(marks[r], i);
    }
    flip_heads(r, items);
  }
}
#else
// How far an item is from the next head, after one division for the whole run.
uint distance_to_head(uint index) {
  uint column = (index + pass.row_phase) % pass.row_length;
  return column == 0 ? 0 : pass.row_length - column;
}

uint distance_in_next_row(uint distance) {
  uint nearer = distance - ROW_ITEMS % pass.row_length;
  return min(nearer, nearer + pass.row_length);
}

// The heads among a vector's items, if the first is that far away.
uint heads_from(uint distance) {
  uint every_row = 1;
  [[unroll]] for (uint step = 0; step < LOG2(VECTOR_ITEMS); ++step) {
    every_row |= every_row << (min(pass.row_length, 8) << step & 31);
  }
  return every_row << min(distance, VECTOR_ITEMS) & ALL_ITEMS;
}

void find_heads(uint tile) {
  uint distance = distance_to_head(row_start(tile, 0));
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    flip_heads(r, heads_from(distance));
    distance = distance_in_next_row(distance);
  }
}
#endif

void load_heads(uint tile) {
  [[unroll]] for (uint w = 0; w < HEAD_WORDS; ++w) head_bits[w] = 0;
  find_heads(tile);
  if (is_whole(tile)) return;

  // Padding has no heads. In reverse it also parts the first element from the mark before it.
  uint first = pass.count - pass.stored_count;
  bool first_is_head = SCANBENCH_REVERSE != 0 && is_head(first);
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    uint index = row_start(tile, r);
    uint items = heads_in_row(r) & stored_items(index);
#if HAS_MARKS && SCANBENCH_REVERSE
    uint bit = 1u << min(first - index, VECTOR_ITEMS) & ALL_ITEMS;
    items = first_is_head ? items | bit : items & ~bit;
#endif
    flip_heads(r, heads_in_row(r) ^ items);
  }
}
