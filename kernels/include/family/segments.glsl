// Where segments begin. A head is the element of a segment that the scan meets first, and a mark is a flag or a key.
// Whether the whole array begins with a head makes no difference, because the first carry is the initial value too.

Plain segment_start() {
#if SCANBENCH_HAS_INIT && SCANBENCH_EXPORT
  return MEMORY_CARRY_IN.value;
#elif SCANBENCH_HAS_INIT
  return MEMORY_INIT.value;
#else
  return plain_identity();
#endif
}

#if HAS_MARKS
#if SCANBENCH_FLAGS
#define MARK_IN(WORD, position) (WORD((position) / 4) >> (position) % 4 * 8 & 0xFFu)
#else
#define MARK_IN(WORD, position) WORD(position)
#endif

// The mark that the scan meets before this one. It may belong to the piece before.
uint mark_before(uint index) {
  uint own = MARK_IN(MEMORY_MARKS_WORD, nearest_position(index - 1));
#if SCANBENCH_EXPORT
  return own;
#else
  uint beside = MARK_IN(MEMORY_BESIDE_WORD, pass.beside_index);
  return is_stored(index - 1) ? own : beside;
#endif
}

// A flag stands on the lowest position of its segment, which in reverse is the last before the next head.
bool is_head_after(uint before, uint mark) {
#if SCANBENCH_KEYS
  return mark != before;
#else
  return (SCANBENCH_REVERSE != 0 ? before : mark) != 0;
#endif
}

bool is_head(uint index) {
  return is_head_after(mark_before(index), MARK_IN(MEMORY_MARKS_WORD, nearest_position(index)));
}
#else
bool is_head(uint index) { return (index + pass.row_phase) % pass.row_length == 0; }
#endif

#if SCANBENCH_ROW_TOTALS
uint row_of(uint index) {
  uint rows = (index + pass.row_phase) / pass.row_length;
  return SCANBENCH_REVERSE != 0 ? pass.first_row - rows : pass.first_row + rows;
}

// A row that the piece cuts short gets its total again from the next piece.
bool ends_row(uint index) { return is_head(index + 1) || index + 1 == pass.count; }
#endif
