// For a kernel's workgroup shader, which loads a tile, scans it again and again, and stores the last result.
#ifndef SCANBENCH_REPEATS_GLSL
#define SCANBENCH_REPEATS_GLSL

#include "scanbench.glsl"

#define FOR_EACH_REPEAT [[dont_unroll]] for (uint repeat = 0; repeat < pass.repeats; ++repeat)

// Gives `original`, for one instruction a word. No compiler can tell that the mask is 0, so each repeat must wait for
// the last one's result, and none can be dropped or moved out of the loop.
Element again(Element original, Element last_result) {
  uint words[ELEMENT_WORDS];
  [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) {
    words[w] = word_of(original, w) ^ (word_of(last_result, w) & pass.has_carry);
  }
  return from_words(words);
}

#endif
