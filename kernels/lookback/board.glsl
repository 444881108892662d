// The board on which tiles post their totals and prefixes, and the ticket that hands tiles out.
//
// A value is split over relaxed atomic words, each with its own tag, and counts only when all tags agree. That needs no
// fence, keeps every bit of the value, and serves any width, with or without 64-bit atomics.
//
// Nothing is cleared between scans. Each tag names the scan's epoch, and every scan overwrites every post, so a tile
// learns the epoch from its own old post. Two bits are enough, and they wrap every fourth scan.
#extension GL_KHR_memory_scope_semantics : require
#if HAS_INT64_ATOMICS
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#endif

// A cache line each, or polling one post delays the writes to its neighbours.
#define STATE_BYTES 128
#define STATE_BYTES_PER_TILE 128
#include "rows.glsl"

const uint NOTHING = 0, TOTAL = 1, PREFIX = 2;

struct Post {
  uint kind;
  Element value;
};

uint epoch;

// Whoever draws the last tile winds the ticket back for the next scan.
uint draw_ticket() {
  uint tile = atomicAdd(Words(pass.state).at[0], 1u);
  if (tile == pass.tiles - 1) atomicStore(Words(pass.state).at[0], 0u, gl_ScopeDevice, 0, 0);
  return tile;
}

// A part is a payload in x and a tag in y.
#if HAS_INT64_ATOMICS
#define PAYLOAD_BITS 32
#define Part uint64_t
Part pack_part(uvec2 part) { return packUint2x32(part); }
uvec2 unpack_part(Part part) { return unpackUint2x32(part); }
#else
#define PAYLOAD_BITS 16
#define Part uint
Part pack_part(uvec2 part) { return part.x & 0xFFFFu | part.y << 16; }
uvec2 unpack_part(Part part) { return uvec2(part & 0xFFFFu, part >> 16); }
#endif

const uint PARTS_PER_WORD = 32 / PAYLOAD_BITS;
const uint PARTS = ELEMENT_WORDS * PARTS_PER_WORD;

layout(buffer_reference, std430, buffer_reference_align = 128) buffer Parts { Part at[PARTS]; };

Parts parts_of(uint tile) { return Parts(advance(pass.state, STATE_BYTES + tile * STATE_BYTES_PER_TILE)); }

void post(uint tile, uint kind, Element value) {
#if WITHHOLD > 0
  if (tile % WITHHOLD == WITHHOLD - 1) kind = NOTHING;  // Plays a workgroup that never runs, to test the fallback.
#endif
  Parts parts = parts_of(tile);
  [[unroll]] for (uint p = 0; p < PARTS; ++p) {
    uint payload = word_of(value, p / PARTS_PER_WORD) >> (p % PARTS_PER_WORD * PAYLOAD_BITS);
    atomicStore(parts.at[p], pack_part(uvec2(payload, epoch << 2 | kind)), gl_ScopeDevice, 0, 0);
  }
}

// Reading it also brings the post into the cache before anyone polls it.
uint old_tag(uint tile) { return unpack_part(atomicLoad(parts_of(tile).at[0], gl_ScopeDevice, 0, 0)).y; }

// Lane 0 is the one that posts, so only its reading is sure to be of the last scan.
void begin_epoch(uint tag) { epoch = ((subgroupShuffle(tag, 0) >> 2) + 1) % 4; }

Post read_post(uint tile) {
  Parts parts = parts_of(tile);
  uvec2 seen[PARTS];
  [[unroll]] for (uint p = 0; p < PARTS; ++p) seen[p] = unpack_part(atomicLoad(parts.at[p], gl_ScopeDevice, 0, 0));

  uint words[ELEMENT_WORDS];
  uint stale = seen[0].y >> 2 ^ epoch;
  [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) words[w] = 0;
  [[unroll]] for (uint p = 0; p < PARTS; ++p) {
    words[p / PARTS_PER_WORD] |= seen[p].x << (p % PARTS_PER_WORD * PAYLOAD_BITS);
    stale |= seen[p].y ^ seen[0].y;
  }
  return Post(stale == 0 ? seen[0].y & 3 : NOTHING, from_words(words));
}
