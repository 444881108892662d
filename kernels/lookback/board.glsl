// The board on which tiles post their totals and prefixes.
//
// A value is split over relaxed atomic words, each with its own tag, and counts only when all tags agree. That needs no
// fence, keeps every bit of the value, and serves any width, with or without 64-bit atomics.
//
// The state is zeroed once, and then serves any sequence of counts. Each tag names its scan's epoch. A scan overwrites
// the posts of its own tiles and wipes those that the last scan made beyond them, so no post is ever more than one
// epoch old, and the epoch may wrap.
#extension GL_KHR_memory_scope_semantics : require
#if HAS_INT64_ATOMICS
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#define STATE_HAS_LONGS
#endif

// A cache line each, or polling one post delays the writes to its neighbours.
#define STATE_BYTES 128
#define STATE_BYTES_PER_TILE ((SCANBENCH_PLAIN_BYTES + 63) / 64 * 128)
#include "rows.glsl"
#include "epoch.glsl"

const uint NOTHING = 0, TOTAL = 1, PREFIX = 2;

struct Post {
  uint kind;
  Element value;
};

// A part is a payload in x and a tag in y.
#if HAS_INT64_ATOMICS
#define PAYLOAD_BITS 32
#define Part uint64_t
#define PART(tile, p) MEMORY_STATE_LONG(post_offset(tile) / 8 + p)
Part pack_part(uvec2 part) { return packUint2x32(part); }
uvec2 unpack_part(Part part) { return unpackUint2x32(part); }
#else
#define PAYLOAD_BITS 16
#define Part uint
#define PART(tile, p) MEMORY_STATE_WORD(post_offset(tile) / 4 + p)
Part pack_part(uvec2 part) { return part.x & 0xFFFFu | part.y << 16; }
uvec2 unpack_part(Part part) { return uvec2(part & 0xFFFFu, part >> 16); }
#endif

const uint PARTS_PER_WORD = 32 / PAYLOAD_BITS;
const uint PARTS = SCANBENCH_PLAIN_BYTES / 4 * PARTS_PER_WORD;  // A segment's flag is not posted.

uint post_offset(uint tile) { return STATE_BYTES + tile * STATE_BYTES_PER_TILE; }

void post(uint tile, uint kind, Element value) {
#if SCANBENCH_PAIRS
  if (has_head(value)) kind = PREFIX;  // Nothing before a segment's head reaches the tiles after it.
#endif
  [[unroll]] for (uint p = 0; p < PARTS; ++p) {
    uint payload = word_of(value, p / PARTS_PER_WORD) >> (p % PARTS_PER_WORD * PAYLOAD_BITS);
    atomicStore(PART(tile, p), pack_part(uvec2(payload, epoch << 2 | kind)), gl_ScopeDevice, 0, 0);
  }
}

// Brings the post into the cache before anyone polls it. The result is below EPOCH_STEP.
uint touch_post(uint tile) { return unpack_part(atomicLoad(PART(tile, 0), gl_ScopeDevice, 0, 0)).y; }

Post read_true_post(uint tile) {
  uvec2 seen[PARTS];
  [[unroll]] for (uint p = 0; p < PARTS; ++p) seen[p] = unpack_part(atomicLoad(PART(tile, p), gl_ScopeDevice, 0, 0));

  uint words[ELEMENT_WORDS];
  uint stale = seen[0].y >> 2 ^ epoch;
  [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) words[w] = 0;
  [[unroll]] for (uint p = 0; p < PARTS; ++p) {
    words[p / PARTS_PER_WORD] |= seen[p].x << (p % PARTS_PER_WORD * PAYLOAD_BITS);
    stale |= seen[p].y ^ seen[0].y;
  }
  uint kind = seen[0].y & 3;  // Apart, or the choice below becomes a branch.
  return Post(stale == 0 ? kind : NOTHING, from_words(words));
}

Post read_post(uint tile) {
  Post seen = read_true_post(tile);
#if WITHHOLD > 0
  if (tile % WITHHOLD == WITHHOLD - 1) seen.kind = NOTHING;  // Plays a workgroup that is late, to test the fallback.
#endif
  return seen;
}

// In place, a tile's owner may overwrite the input while the fallback reads it. So the owner posts its prefix, fences,
// and then stores; the fallback loads, fences, and looks at the post again. If it read any output, it finds the prefix.
void fence_in_place() {
#if SCANBENCH_IN_PLACE
  memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
#endif
}

// The tiles of the last scan that posted. Only the workgroup of tile 0 uses it.
#define LAST_TILES MEMORY_STATE_WORD(1)
shared uint shared_last_tiles;

// One invocation does the first, and after a barrier the workgroup does the second. This scan reads no such post.
void swap_last_tiles() { shared_last_tiles = atomicExchange(LAST_TILES, pass.tiles); }
void wipe_unused_posts() {
  [[dont_unroll]] for (uint tile = pass.tiles + invocation(); tile < shared_last_tiles; tile += WORKGROUP_SIZE) {
    post(tile, NOTHING, identity());
  }
}
