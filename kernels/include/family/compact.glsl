// Select on the held rows. The kept elements of a few rows are packed in shared memory, and stored from there by
// neighbouring lanes. Elements of a quad or more need no such help.
#extension GL_KHR_memory_scope_semantics : require

#ifndef STAGED_ROWS
#define STAGED_ROWS 2
#endif
#define IS_STAGED (SCANBENCH_STORED_BYTES < 16)

uint kept_in_row(uint r) {
  uint kept = 0;
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) kept += to_plain(held_item(r, i));
  return kept;
}

Element reduce_held() {
  uint kept = 0;
  [[unroll]] for (uint r = 0; r < ROWS; ++r) kept += kept_in_row(r);
  return lanes_total(shuffle_scan(kept));
}

#if IS_STAGED
const uint STAGE_WORDS = STAGED_ROWS * ROW_ITEMS * STORED_WORDS;
shared uint stage[RUNS * STAGE_WORDS];

void wait_for_lanes() {
  controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
}

// A lane stores the words whose place is its own number, modulo the subgroup's size. So every store is aligned.
void store_stage(uint first, uint count) {
  wait_for_lanes();
  first *= STORED_WORDS;
  [[dont_unroll]] for (uint w = (lane() - first) % SUBGROUP_SIZE; w < count * STORED_WORDS; w += SUBGROUP_SIZE) {
#if SCANBENCH_STORED_BYTES == 2
    MEMORY_OUTPUT_HALF(first + w) = uint16_t(stage[my_run() * STAGE_WORDS + w]);
#else
    MEMORY_OUTPUT_WORD(first + w) = stage[my_run() * STAGE_WORDS + w];
#endif
  }
  wait_for_lanes();
}
#endif

// The element follows `first` that are stored, and `offset` more.
void keep(uint first, uint offset, StoredElement stored) {
#if IS_STAGED
  uint place = my_run() * STAGE_WORDS + offset * STORED_WORDS;
  [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) stage[place + w] = stored.word[w];
#else
  write_stored(first + offset, stored);
#endif
}

void store_run(uint tile, Element first) {
  uint count = 0;
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    uint kept = kept_in_row(r);
    uint through = shuffle_scan(kept);
    uint offset = count + through - kept;
    count += lanes_total(through);
    [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) {
      if (to_plain(held_item(r, i)) != 0) keep(first, offset++, held_item(r, i));
    }
#if IS_STAGED
    if ((r + 1) % STAGED_ROWS == 0 || r + 1 == ROWS) {
      store_stage(first, count);
      first += count;
      count = 0;
    }
#endif
  }
}
