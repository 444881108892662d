// The element that a kernel sees in a member of the scan family. A Plain is the element of the case's own operator.
#ifndef SCANBENCH_ELEMENTS_GLSL
#define SCANBENCH_ELEMENTS_GLSL

#if SCANBENCH_STORED_BYTES == 2
#extension GL_EXT_shader_16bit_storage : require
#endif

#if SCANBENCH_LAYERED || SCANBENCH_PAIRS
#define PLAIN_WORDS (SCANBENCH_PLAIN_BYTES / 4)
Plain plain_identity() { return identity(); }
#endif

// A segmented scan is a plain scan of pairs (Blelloch): whether a segment begins in a range, and the total since then.
#if SCANBENCH_PAIRS
#undef ELEMENT_BYTES
#undef ELEMENT_ALIGNMENT
#undef VECTOR_ITEMS
#undef IS_COMMUTATIVE
#define ELEMENT_BYTES SCANBENCH_PAIR_BYTES
#define ELEMENT_ALIGNMENT (ELEMENT_BYTES < 16 ? 8 : 16)
#define VECTOR_ITEMS (1 + 8 / ELEMENT_BYTES)
#define IS_COMMUTATIVE (0 != 0)

// Only head.x counts. The rest pads the pair to whole quads.
#if PLAIN_WORDS == 1
#define PairHead uint
#elif PLAIN_WORDS == 2
#define PairHead uvec2
#else
#define PairHead uvec4
#endif
struct SegmentPair {
  Plain value;
  PairHead head;
};

SegmentPair pair_of(Plain value, bool has_head) { return SegmentPair(value, PairHead(has_head)); }
SegmentPair pair_identity() { return pair_of(identity(), false); }
bool has_head(SegmentPair pair) { return pair.head.x != 0; }

SegmentPair combine(SegmentPair left, SegmentPair right) {
  return SegmentPair(choose(has_head(right), right.value, combine(left.value, right.value)),
                     PairHead(left.head.x | right.head.x));
}

SegmentPair choose(bool condition, SegmentPair yes, SegmentPair no) { return condition ? yes : no; }

uint word_of(SegmentPair pair, uint index) {
  return index < PLAIN_WORDS ? word_of(pair.value, min(index, PLAIN_WORDS - 1)) : pair.head.x;
}

SegmentPair from_words(uint words[ELEMENT_WORDS]) {
  uint plain[PLAIN_WORDS];
  [[unroll]] for (uint w = 0; w < PLAIN_WORDS; ++w) plain[w] = words[w];
  return SegmentPair(from_words(plain), PairHead(words[PLAIN_WORDS]));
}

#undef Element
#define Element SegmentPair
#define identity pair_identity
#endif

// In the layer, a vector is 16 bytes as they are stored.
#if SCANBENCH_LAYERED
#undef VECTOR_ITEMS
#define VECTOR_ITEMS (1 + 15 / SCANBENCH_STORED_BYTES)
#define HAS_MARKS (SCANBENCH_FLAGS || SCANBENCH_KEYS)
#endif

#endif
