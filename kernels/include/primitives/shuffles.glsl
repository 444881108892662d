// Subgroup scans made of shuffles (Kogge and Stone's network). They move 32-bit words only, so they serve every type
// and operator on every driver. Define SHUFFLE_WIDTH first to scan clusters narrower than the subgroup.
//
// Keep branches and loops away from shuffles. After each one NVIDIA's compiler works out again which lanes are active,
// even for a loop that it unrolls itself, and that can triple the code. Only loops that count in equal steps are
// unrolled before the driver sees them.
#ifndef SCANBENCH_SHUFFLES_GLSL
#define SCANBENCH_SHUFFLES_GLSL

#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require

#include "basics.glsl"

#ifndef SHUFFLE_WIDTH
#define SHUFFLE_WIDTH SUBGROUP_SIZE
#endif
#if WORKGROUP_SIZE % SUBGROUP_SIZE != 0
#error WORKGROUP_SIZE must be a multiple of the subgroup size
#endif

// Lanes have no defined relation to gl_LocalInvocationIndex, so subgroup code numbers its invocations itself.
uint invocation() { return gl_SubgroupID * SUBGROUP_SIZE + gl_SubgroupInvocationID; }
uint lane() { return gl_SubgroupInvocationID % SHUFFLE_WIDTH; }

Element shuffle(Element value, uint from_lane) {
  uint from = SHUFFLE_WIDTH == SUBGROUP_SIZE ? from_lane : gl_SubgroupInvocationID - lane() + from_lane;
  uint words[ELEMENT_WORDS];
  [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) words[w] = subgroupShuffle(word_of(value, w), from);
  return from_words(words);
}

// Meaningless in the first `distance` lanes.
uint word_from_below(uint word, uint distance) {
  // In subgroups of 16, on a CPU without AVX-512, undefined lanes crash LLVM 15, and so lavapipe.
  return SUBGROUP_SIZE == 16 ? subgroupShuffle(word, (gl_SubgroupInvocationID - distance) % SUBGROUP_SIZE)
                             : subgroupShuffleUp(word, distance);
}

Element shuffle_up(Element value, uint distance) {
  uint words[ELEMENT_WORDS];
  [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) words[w] = word_from_below(word_of(value, w), distance);
  return from_words(words);
}

Element shuffle_step(Element value, uint distance) {
  return choose(lane() >= distance, combine(shuffle_up(value, distance), value), value);
}

Element shuffle_scan(Element value) {
  [[unroll]] for (uint step = 0; step < LOG2(SHUFFLE_WIDTH); ++step) value = shuffle_step(value, 1u << step);
  return value;
}

// From the result of shuffle_scan: what precedes this lane, and the total.
Element lanes_before(Element inclusive) { return choose(lane() == 0, identity(), shuffle_up(inclusive, 1)); }
Element lanes_total(Element inclusive) { return shuffle(inclusive, SHUFFLE_WIDTH - 1); }

#endif
