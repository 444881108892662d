// Merrill and Garland's decoupled look-back, with the fallback of Smith, Levien and Owens. Traffic: 2n.
//
// A workgroup takes a tile, loads it into registers and posts its total. One subgroup then gathers the prefix from the
// posts of earlier tiles, and posts that too. If the wait lasts too long the workgroup forgets its tile, works the
// prefix out alone and loads the tile again. Keeping the rows through the fallback would cost the fast path its
// occupancy, even though the fallback hardly ever runs.
#version 460
#define SCANBENCH_BLOCK_LANES BLOCK_LANES

#if MODE_REDUCE
#include "reduce.glsl"
#elif COLUMNS
#include "words.glsl"
#else

#if WINDOWS
#include "windows.glsl"
#else
#include "gather.glsl"
#endif
#include "take.glsl"

shared bool prefix_found;
shared Element shared_prefix;

void announce(uint tile, Bounds bounds) {
  if (invocation() == 0) {
    if (uses_board() && posts_prefix(tile)) post(tile, PREFIX, bounds.through);
    store_total(tile, bounds.through);
    shared_prefix = bounds.before;
    fence_in_place();
  }
}

void main() {
  // Take a tile, and post its total.
  uint tile = take_tile();
  Element total = reduce_tile(tile);
  learn_epoch();
  if (uses_board() && posts_total(tile) && invocation() == 0) post(tile, TOTAL, total);
  if (checks_in && invocation() == 0) check_in(tile);
  scan_tile();

  // Look back. Tile 0 has no need to, so it tidies the board.
  Element near = read_near(tile);
  if (gl_SubgroupID == 0) {
    Bounds bounds;
    bool found = true;
    if (uses_board() && tile > 0) found = look_back(tile, total, bounds);
    else bounds = bounds_after(prefix_from(near), total);
    if (found) announce(tile, bounds);
    if (lane() == 0) prefix_found = found;
    if (uses_board() && tile == 0 && lane() == 0) swap_last_tiles();
#if LOOKOUT && !SCANBENCH_LAYERED
    forget_rows();
#endif
  }
  barrier();
  if (uses_board() && tile == 0) wipe_unused_posts();

  // The fallback.
  if (!prefix_found) {
    announce(tile, work_alone(tile));
    scan_tile();
    barrier();
  }
  store_tile(tile, shared_prefix);
}
#endif
