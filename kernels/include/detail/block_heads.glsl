// Finds the heads in a lane's block, which is BLOCK_ITEMS elements from block_in_run() on. Each takes one bit.
//
//   mark_tile(tile);                 The whole workgroup. For offsets, it contains barriers.
//   Heads heads = find_heads(tile);  Each subgroup that holds a run.
//   leave_hints(tile);               The whole workgroup, after its stores.
#extension GL_KHR_shader_subgroup_ballot : require

#define HEAD_WORDS ((BLOCK_ITEMS + 31) / 32)
struct Heads { uint bits[HEAD_WORDS]; };

#if !SCANBENCH_HAS_OFFSETS
void mark_tile(uint tile) {}
void leave_hints(uint tile) {}
#endif

#if !SCANBENCH_SEGMENTED
Heads find_heads(uint tile) {
  Heads heads;
  return heads;
}
bool is_head(Heads heads, uint item) { return false; }
int last_head(Heads heads) { return -1; }
Plain segment_start() { return identity(); }
#else
bool is_head(Heads heads, uint item) { return (heads.bits[item / 32] & 1u << item % 32) != 0; }

// Or -1.
int last_head(Heads heads) {
  int last = -1;
  [[unroll]] for (int w = 0; w < HEAD_WORDS; ++w) last = mix(last, 32 * w + findMSB(heads.bits[w]), heads.bits[w] != 0);
  return last;
}

// For the subgroup. With no head, it is the run's length.
int first_head_of_run(Heads heads) {
  int first = RUN_ITEMS;
  [[unroll]] for (int w = 0; w < HEAD_WORDS; ++w) {
    first = min(first, mix(RUN_ITEMS, int(block_in_run()) + 32 * w + findLSB(heads.bits[w]), heads.bits[w] != 0));
  }
  bool answers = any(bvec2(first < RUN_ITEMS, lane() == SUBGROUP_SIZE - 1));
  return subgroupShuffle(first, subgroupBallotFindLSB(subgroupBallot(answers)));
}

uint bits_below(int bit) { return mix(~0u, (1u << (max(bit, 0) & 31)) - 1, bit < 32); }

#if SCANBENCH_HAS_ROWS
#include "row_bits.glsl"

// One division gives the distance to the next head.
Heads heads_and_more(uint tile) {
  uint column = (run_start(tile) + block_in_run() + pass.row_phase) % pass.row_length;
  uint distance = mix(pass.row_length - column, 0, column == 0);
  Heads heads;
  [[unroll]] for (uint w = 0; w < HEAD_WORDS; ++w) {
    heads.bits[w] = mix(0, every_row_in(32) << (distance & 31), distance < 32);
    distance = distance_after(distance, 32 % pass.row_length);
  }
  return heads;
}
#else
// A bit for each item of a run, in whole words for each lane. Each subgroup writes its own, and reads them back by blocks.
const uint RUN_HEAD_WORDS = (RUN_ITEMS + 32 * SUBGROUP_SIZE - 1) / (32 * SUBGROUP_SIZE) * SUBGROUP_SIZE;
shared uint run_heads[RUNS][RUN_HEAD_WORDS];

#if SCANBENCH_HAS_OFFSETS
#include "block_offsets.glsl"
#else
#include "block_keys.glsl"
#endif

Heads heads_and_more(uint tile) {
#if !SCANBENCH_HAS_OFFSETS
  mark_run(tile);
  wait_for_lanes();
#endif
  Heads heads;
  uint word = block_in_run() / 32, shift = block_in_run() % 32;
  [[unroll]] for (uint w = 0; w < HEAD_WORDS; ++w) {
    heads.bits[w] = run_heads[my_run()][word + w] >> shift;
    if (32 % BLOCK_ITEMS != 0 && BLOCK_ITEMS % 32 != 0) {
      heads.bits[w] |= run_heads[my_run()][min(word + w + 1, RUN_HEAD_WORDS - 1)] << 1 << 31 - shift;
    }
  }
  wait_for_lanes();  // The subgroup may load another tile next.
  return heads;
}
#endif

// Of heads_and_more, those that are in the block and in the array.
Heads find_heads(uint tile) {
  Heads heads = heads_and_more(tile);
  uint padding = pass.count - pass.stored_count;  // A reverse scan begins with it.
  int first = int(padding - run_start(tile) - block_in_run()), end = min(first + int(pass.stored_count), BLOCK_ITEMS);
  [[unroll]] for (int w = 0; w < HEAD_WORDS; ++w) {
    heads.bits[w] &= bits_below(end - 32 * w);
    if (SCANBENCH_REVERSE != 0) heads.bits[w] &= ~bits_below(first - 32 * w);
  }
#if SCANBENCH_REVERSE && SCANBENCH_KEY_BYTES
  // The padding parts the first element from the key before it.
  if (!is_whole(tile)) {
    bool first_is_head = is_head(padding);
    [[unroll]] for (int w = 0; w < HEAD_WORDS; ++w) {
      uint bit = bits_below(min(first + 1, end) - 32 * w) & ~bits_below(first - 32 * w);
      heads.bits[w] = mix(heads.bits[w] & ~bit, heads.bits[w] | bit, first_is_head);
    }
  }
#endif
  return heads;
}
#endif
