// Hands a running total to the next tile. The flag and the value are separate words, so they need release and acquire.
#extension GL_KHR_memory_scope_semantics : require

// The tile counter; then a flag and a running total for each tile. A cache line each, or the pollers delay the chain.
#define STATE_BYTES 128
#define STATE_BYTES_PER_TILE ((4 + ELEMENT_BYTES + 127) / 128 * 128)
#include "scanbench.glsl"

#define STATE(word) MEMORY_STATE_WORD(word)

// Mesa's CPU driver before version 25 ends a shader's loops, silently, after 65,535 iterations in all. To outwait a
// thread that the system has put aside, the patient loop therefore polls many times in each iteration.
const uint QUICK_POLLS = 16000;
const uint PATIENT_ROUNDS = 48000;
const uint POLLS_PER_ROUND = 128;

uint flag_word(uint tile) { return (STATE_BYTES + tile * STATE_BYTES_PER_TILE) / 4; }

uint draw_tile() { return atomicAdd(STATE(0), 1u); }

void send(uint tile, Element total) {
  uint flag = flag_word(tile);
  [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) {
    atomicStore(STATE(flag + 1 + w), word_of(total, w), gl_ScopeDevice, 0, 0);
  }
  memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
  atomicOr(STATE(flag), 1u);
}

Element receive(uint tile) {
  uint flag = flag_word(tile);
  uint raised = 0;
  for (uint poll = 0; poll < QUICK_POLLS && raised == 0; ++poll) raised = atomicOr(STATE(flag), 0u);
  for (uint turn = 0; turn < PATIENT_ROUNDS && raised == 0 && !stall_reported(); ++turn) {
    [[unroll]] for (uint poll = 0; poll < POLLS_PER_ROUND; ++poll) raised |= atomicOr(STATE(flag), 0u);
  }
  if (raised == 0) report_stall();
  memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);

  uint words[ELEMENT_WORDS];
  [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) words[w] = atomicLoad(STATE(flag + 1 + w), gl_ScopeDevice, 0, 0);
  return from_words(words);
}
