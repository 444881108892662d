// Select on the held rows. While the prefix is still unknown, the kept elements of each pair of rows are packed through
// shared memory, back into their registers. What then waits for the prefix is only stores by neighbouring lanes.
// Elements of a quad or more need no such help.
#extension GL_KHR_memory_scope_semantics : require

// Rows past the last keep nothing.
bool is_kept(uint r, uint item) { return r < ROWS && to_plain(held_item(min(r, ROWS - 1), item)) != 0; }

uint kept_in_row(uint r) {
  uint kept = 0;
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) kept += uint(is_kept(r, i));
  return kept;
}

Element reduce_held() {
  uint kept = 0;
  [[unroll]] for (uint r = 0; r < ROWS; ++r) kept += kept_in_row(r);
  return lanes_total(shuffle_scan(kept));
}

#if SCANBENCH_STORED_BYTES >= 16
void pack_run() {}

void store_run(uint tile, Element first) {
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    uint through = shuffle_scan(kept_in_row(r));
    if (is_kept(r, 0)) write_stored(first + through - 1, held_item(r, 0));
    first += lanes_total(through);
  }
}
#else
// A piece is a word, or an element of 2 bytes. Once packed, a lane holds every SUBGROUP_SIZE-th piece of a pair.
const uint ROW_PIECES = VECTOR_ITEMS * STORED_WORDS;
const uint STAGE_PIECES = 2 * ROW_PIECES * SUBGROUP_SIZE;

shared uint stage[RUNS * STAGE_PIECES];
uint pieces_in_pair[(ROWS + 1) / 2];

void wait_for_lanes() {
  controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
}

// Puts the lane's kept items of a row on the stage, after `before` others.
void stage_row(uint r, uint before) {
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) {
    if (is_kept(r, i)) {
      StoredElement stored = held_item(min(r, ROWS - 1), i);
      uint place = my_run() * STAGE_PIECES + before++ * STORED_WORDS;
      [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) stage[place + w] = stored.word[w];
    }
  }
}

// Of the pair's pieces, the one that lane 0 holds as piece p of row r.
uint piece_offset(uint r, uint p) { return (r % 2 * ROW_PIECES + p) * SUBGROUP_SIZE; }
uint staged_piece(uint r, uint p) { return stage[my_run() * STAGE_PIECES + piece_offset(r, p) + lane()]; }

void unstage_row(uint r) {
  [[unroll]] for (uint w = 0; w < 4; ++w) {
#if SCANBENCH_STORED_BYTES == 2
    held[r][0][w] = staged_piece(r, 2 * w) | staged_piece(r, 2 * w + 1) << 16;
#else
    held[r][0][w] = staged_piece(r, w);
#endif
  }
}

// The two rows of a pair share one subgroup scan, in the halves of a word.
void pack_run() {
  [[unroll]] for (uint r = 0; r < ROWS; r += 2) {
    uint kept = kept_in_row(r) | kept_in_row(r + 1) << 16;
    uint through = shuffle_scan(kept), before = through - kept, totals = lanes_total(through);
    stage_row(r, before & 0xFFFFu);
    stage_row(r + 1, (totals & 0xFFFFu) + (before >> 16));
    pieces_in_pair[r / 2] = ((totals & 0xFFFFu) + (totals >> 16)) * STORED_WORDS;
    wait_for_lanes();
    unstage_row(r);
    if (r + 1 < ROWS) unstage_row(r + 1);
    wait_for_lanes();
  }
}

void store_run(uint tile, Element prefix) {
  uint first = prefix * STORED_WORDS + lane();
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    MemoryPlace place = MEMORY_OUTPUT_PLACE(first);
    int left = int(pieces_in_pair[r / 2] - lane());
    [[unroll]] for (uint p = 0; p < ROW_PIECES; ++p) {
      int offset = int(piece_offset(r, p));
#if SCANBENCH_STORED_BYTES == 2
      if (offset < left) MEMORY_OUTPUT_PIECE(place, offset) = uint16_t(stored_in(held[r], p).word[0]);
#else
      if (offset < left) MEMORY_OUTPUT_PIECE(place, offset) = held[r][0][p];
#endif
    }
    if (r % 2 == 1) first += pieces_in_pair[r / 2];
  }
}
#endif
