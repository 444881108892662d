// Hands a running total to the next tile. The flag and the value are separate words, so they need release and acquire.
// The whole workgroup runs those two fences, because before version 3.2 Metal has no fence but a barrier.
#extension GL_KHR_memory_scope_semantics : require

// The tile counter; then a flag and a running total for each tile. A cache line each, or the pollers delay the chain.
#define STATE_BYTES 128
#define STATE_BYTES_PER_TILE ((4 + ELEMENT_BYTES + 127) / 128 * 128)
#include "scanbench.glsl"

#define STATE(word) MEMORY_STATE_WORD(word)

// Mesa's CPU driver before version 25 ends a shader's loops, silently, after 65,535 iterations in all. To outwait a
// thread that the system has put aside, the patient loop therefore polls many times in each iteration.
const uint QUICK_POLLS = 16000;
const uint PATIENT_TURNS = 48000;
const uint POLLS_PER_TURN = 128;

uint flag_word(uint tile) { return (STATE_BYTES + tile * STATE_BYTES_PER_TILE) / 4; }

uint draw_tile() { return atomicAdd(STATE(0), 1u); }

// Sends invocation 0's total.
void send(uint tile, Element total) {
  uint flag = flag_word(tile);
  if (gl_LocalInvocationIndex == 0) {
    [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) {
      atomicStore(STATE(flag + 1 + w), word_of(total, w), gl_ScopeDevice, 0, 0);
    }
  }
  memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
  if (gl_LocalInvocationIndex == 0) atomicOr(STATE(flag), 1u);
}

void wait_for(uint flag) {
  uint raised = 0;
  for (uint poll = 0; poll < QUICK_POLLS && raised == 0; ++poll) raised = atomicOr(STATE(flag), 0u);
  for (uint turn = 0; turn < PATIENT_TURNS && raised == 0 && !stall_reported(); ++turn) {
    [[unroll]] for (uint poll = 0; poll < POLLS_PER_TURN; ++poll) raised |= atomicOr(STATE(flag), 0u);
  }
  if (raised == 0) report_stall();
}

// Invocation 0 gets the result.
Element receive(uint tile) {
  uint flag = flag_word(tile);
  if (gl_LocalInvocationIndex == 0) wait_for(flag);
  memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);

  Element total = identity();
  if (gl_LocalInvocationIndex == 0) {
    uint words[ELEMENT_WORDS];
    [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) words[w] = atomicLoad(STATE(flag + 1 + w), gl_ScopeDevice, 0, 0);
    total = from_words(words);
  }
  return total;
}
