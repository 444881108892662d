// The element of an operator folder. Kernels hold it as plain words, so that its struct may have any layout.
// SCANBENCH_OWN_LANES calls its argument for each word: its number, its place in the struct, and its two conversions.
#define Element OwnElement
#define identity own_identity
#define combine own_combine
#include "operator.glsl"
#undef Element
#undef identity
#undef combine

#if SCANBENCH_LAYERED || SCANBENCH_PAIRS
#define Element Plain
#endif
#if ELEMENT_BYTES < 16
struct Element { uint word[ELEMENT_WORDS]; };
#define SCANBENCH_WORD(element, index) element.word[index]
#else
struct Element { uvec4 quad[ELEMENT_WORDS / 4]; };
#define SCANBENCH_WORD(element, index) element.quad[index / 4][index % 4]
#endif

uint word_of(Element value, uint index) { return SCANBENCH_WORD(value, index); }

Element from_words(uint words[ELEMENT_WORDS]) {
  Element value;
  [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) SCANBENCH_WORD(value, w) = words[w];
  return value;
}

OwnElement own_unpack(Element value) {
  OwnElement own;
#define SCANBENCH_UNPACK(index, place, to_word, from_word) own.place = from_word(word_of(value, index));
  SCANBENCH_OWN_LANES(SCANBENCH_UNPACK)
  return own;
}

Element own_pack(OwnElement own) {
  uint words[ELEMENT_WORDS];
  [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) words[w] = 0;
#define SCANBENCH_PACK(index, place, to_word, from_word) words[index] = to_word(own.place);
  SCANBENCH_OWN_LANES(SCANBENCH_PACK)
  return from_words(words);
}

Element identity() { return own_pack(own_identity()); }
Element combine(Element left, Element right) { return own_pack(own_combine(own_unpack(left), own_unpack(right))); }

Element choose(bool condition, Element yes, Element no) {
  [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) {
    SCANBENCH_WORD(no, w) = mix(SCANBENCH_WORD(no, w), SCANBENCH_WORD(yes, w), condition);
  }
  return no;
}
