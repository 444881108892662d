// What one lane of row_spans.glsl holds of a value. That is usually all of it. But the components of u32x16 are independent,
// so four lanes take a slice each, which saves most of the shuffles and the registers. Together they are one owner.
#extension GL_KHR_shader_subgroup_ballot : require

const uint SLICE_WORDS = SCANBENCH_VALUE_BYTES / 4 / SLICES;

uint owner() { return lane() / SLICES; }
uint my_slice() { return lane() % SLICES; }

#if SLICES == 1
#define Slice Plain
#include "running.glsl"

Slice slice_of(Plain value) { return value; }
Plain whole_of(Slice slice) { return slice; }
void write_slice(uint row, Slice total) { write_output(row, to_output(total)); }
#else
#define Slice uvec4
#define Running Slice
Slice combine(Slice left, Slice right) { return APPLY(left, right); }
Slice choose(bool condition, Slice yes, Slice no) { return mix(no, yes, bvec4(condition)); }
uint word_of(Slice slice, uint index) { return slice[index]; }
Slice from_words(uint words[4]) { return Slice(words[0], words[1], words[2], words[3]); }
Running running_from(Slice slice) { return slice; }
Running plus(Running running, Slice slice) { return combine(running, slice); }
Slice value_of(Running running) { return running; }

Slice slice_of(Plain value) {
  return choose(my_slice() < 2, choose(my_slice() == 0, value.a, value.b), choose(my_slice() == 2, value.c, value.d));
}

Plain whole_of(Slice slice) {
  return Plain(subgroupShuffle(slice, 0), subgroupShuffle(slice, 1), subgroupShuffle(slice, 2), subgroupShuffle(slice, 3));
}

void write_slice(uint row, Slice total) { MEMORY_TARGET_QUAD(MEMORY_OUTPUT, row * SLICES + my_slice()) = total; }
#endif

Slice no_slice() { return slice_of(plain_identity()); }

void write_total(uint row, Slice total) {
  write_slice(row, SCANBENCH_HAS_INIT != 0 ? combine(slice_of(segment_start()), total) : total);
}

// Of two values that are neighbours in memory.
Slice join(Slice lower, Slice upper) { return SCANBENCH_REVERSE != 0 ? combine(upper, lower) : combine(lower, upper); }

Slice slice_of_last_owner(Slice slice) {
  uint words[SLICE_WORDS];
  [[unroll]] for (uint w = 0; w < SLICE_WORDS; ++w) words[w] = subgroupShuffle(word_of(slice, w), SUBGROUP_SIZE - SLICES + my_slice());
  return from_words(words);
}

Slice slice_from_below(Slice slice, uint owners) {
  uint words[SLICE_WORDS];
  [[unroll]] for (uint w = 0; w < SLICE_WORDS; ++w) words[w] = word_from_below(word_of(slice, w), owners * SLICES);
  return from_words(words);
}

// The operator must commute.
Slice reduce_owners(Slice total) {
  [[unroll]] for (uint step = 0; step < LOG2(OWNERS); ++step) total = combine(total, slice_from_below(total, 1u << step));
  return slice_of_last_owner(total);
}

// The nearest lane up to this one in which the condition holds, or -1.
int nearest_lane_with(bool condition) {
  uvec4 lanes = subgroupBallot(condition) & gl_SubgroupLeMask;
  return SUBGROUP_SIZE <= 32 ? findMSB(lanes.x) : mix(int(subgroupBallotFindMSB(lanes)), -1, lanes == uvec4(0));
}

// Each owner gives its tail: the total since the last end of a row among its items. It gets the tail of all before it.
// `running` is the tail of what precedes the first owner, and becomes that of them all.
Slice scan_tails(Slice tail, bool has_end, inout Slice running) {
  int nearest = nearest_lane_with(has_end);
  uint reach = owner() - uint(max(nearest, 0)) / SLICES;
  [[unroll]] for (uint step = 0; step < LOG2(OWNERS); ++step) {
    Slice below = slice_from_below(tail, 1u << step);
    tail = choose(reach >= 1u << step, join(below, tail), tail);
  }
  tail = choose(nearest < 0, join(running, tail), tail);
  Slice before = choose(owner() == 0, running, slice_from_below(tail, 1));
  running = slice_of_last_owner(tail);
  return before;
}
