// How workgroups pass values to each other. It needs POST_BYTES, the room for each post.
//
// A value is split over relaxed atomic words, each with its own tag, and counts only when all tags agree. That needs no
// fence, keeps every bit of the value, and serves any width, with or without 64-bit atomics.
#extension GL_KHR_memory_scope_semantics : require
#if HAS_INT64_ATOMICS
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#define STATE_HAS_LONGS
#endif

// The posts follow a cache line of counters.
#define STATE_BYTES 128
#define STATE_BYTES_PER_TILE POST_BYTES
#if COLUMNS && !MODE_REDUCE
#include "columns.glsl"
#else
#include "rows.glsl"
#endif

const uint NOTHING = 0, TOTAL = 1, PREFIX = 2;

struct Post {
  uint kind;
  Element value;
};

// A part is a payload in x and a tag in y.
#if HAS_INT64_ATOMICS
#define PAYLOAD_BITS 32
#define Part uint64_t
#define PART(place, p) MEMORY_STATE_LONG(post_offset(place) / 8 + p)
Part pack_part(uvec2 part) { return packUint2x32(part); }
uvec2 unpack_part(Part part) { return unpackUint2x32(part); }
#else
#define PAYLOAD_BITS 16
#define Part uint
#define PART(place, p) MEMORY_STATE_WORD(post_offset(place) / 4 + p)
Part pack_part(uvec2 part) { return part.x & 0xFFFFu | part.y << 16; }
uvec2 unpack_part(Part part) { return uvec2(part & 0xFFFFu, part >> 16); }
#endif

const uint PARTS_PER_WORD = 32 / PAYLOAD_BITS;
const uint PARTS = SCANBENCH_PLAIN_BYTES / 4 * PARTS_PER_WORD;

uint post_offset(uint place) { return STATE_BYTES + place * POST_BYTES; }

uint tag_of(uint epoch, uint kind) { return epoch << 2 | kind; }

void write_word(uint place, uint w, uint tag, uint word) {
  [[unroll]] for (uint p = 0; p < PARTS_PER_WORD; ++p) {
    Part part = pack_part(uvec2(word >> p * PAYLOAD_BITS, tag));
    atomicStore(PART(place, w * PARTS_PER_WORD + p), part, gl_ScopeDevice, 0, 0);
  }
}

uvec2 read_part(uint place, uint p) { return unpack_part(atomicLoad(PART(place, p), gl_ScopeDevice, 0, 0)); }

// A segment's flag travels as the kind: nothing before a head matters, just as nothing before a prefix does.
void write_post(uint place, uint epoch, uint kind, Element value) {
#if SCANBENCH_PAIRS
  kind = has_head(value) ? PREFIX : kind;
#endif
  uint tag = tag_of(epoch, kind);
  [[unroll]] for (uint w = 0; w < PARTS / PARTS_PER_WORD; ++w) write_word(place, w, tag, word_of(value, w));
}

// A post of another epoch is NOTHING.
Post post_from(uvec2 seen[PARTS], uint epoch) {
  uint words[ELEMENT_WORDS];
  uint stale = seen[0].y >> 2 ^ epoch;
  [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) words[w] = 0;
  [[unroll]] for (uint p = 0; p < PARTS; ++p) {
    words[p / PARTS_PER_WORD] |= seen[p].x << (p % PARTS_PER_WORD * PAYLOAD_BITS);
    stale |= seen[p].y ^ seen[0].y;
  }
  uint kind = seen[0].y & 3;  // Apart, or the choice below becomes a branch.
#if SCANBENCH_PAIRS
  words[PLAIN_WORDS] = uint(kind == PREFIX);
#endif
  return Post(stale == 0 ? kind : NOTHING, from_words(words));
}

Post read_post(uint place, uint epoch) {
  uvec2 seen[PARTS];
  [[unroll]] for (uint p = 0; p < PARTS; ++p) seen[p] = read_part(place, p);
  return post_from(seen, epoch);
}
