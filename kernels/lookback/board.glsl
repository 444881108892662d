// The board: one post for each tile, dated by its scan's epoch.
//
// The state is zeroed once, and then serves any sequence of counts. A scan overwrites the posts of its own tiles and
// wipes those that the last scan made beyond them, so no post is ever more than one epoch old, and the epoch may wrap.
#extension GL_KHR_shader_subgroup_ballot : require

// A cache line each, or polling one post delays the writes to its neighbours.
#define POST_BYTES ((SCANBENCH_PLAIN_BYTES + 63) / 64 * 128)
#include "posts.glsl"
#include "teams.glsl"
#include "epoch.glsl"

// What a look-back finds: all before a tile, and all up to its end.
struct Bounds {
  Element before;
  Element through;
};

Bounds bounds_after(Element before, Element total) { return Bounds(before, combine(before, total)); }

void post(uint tile, uint kind, Element value) { write_post(tile, epoch, kind, value); }

// Brings the post into the cache before anyone polls it. The result is below EPOCH_STEP.
uint touch_post(uint tile) { return read_part(tile, 0).y; }

#if WITHHOLD > 0
// Plays a late workgroup, to test the fallback.
bool is_withheld(uint tile) { return tile % WITHHOLD == WITHHOLD - 1; }
#endif

// For one subgroup, whose lanes each name a tile.
Post poll(uint tile) {
  Post seen = read_posts(tile, epoch);
#if WITHHOLD > 0
  seen.kind = is_withheld(tile) ? NOTHING : seen.kind;
#endif
  return seen;
}

const uint LAST_LANE = SUBGROUP_SIZE - 1;

// Unlike || and &&, they never become branches. In code for one subgroup, lanes that part need not meet again.
bool either(bool a, bool b) { return a || b; }
bool both(bool a, bool b) { return a && b; }

// The first lane in which the condition holds, or else the last lane.
uint first_lane_with(bool condition) {
  return subgroupBallotFindLSB(subgroupBallot(either(condition, lane() == LAST_LANE)));
}

// In place, a tile's owner may overwrite the input while the fallback reads it. So the owner posts, fences, and then
// stores; the fallback loads, fences, and looks at the post again. If it read any output, it finds the owner's last post.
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
