// Merrill and Garland's decoupled look-back, with the fallback of Smith, Levien and Owens. Traffic: 2n.
//
// A workgroup takes a tile, loads it into registers and posts its total. One subgroup then gathers the prefix from the
// posts of earlier tiles, and posts that too. If the wait lasts too long the workgroup forgets its tile, works the
// prefix out alone and loads the tile again. Keeping the rows through the fallback would cost the fast path its
// occupancy, even though the fallback hardly ever runs.
#version 460
#include "gather.glsl"

shared uint shared_ticket;
shared bool prefix_found;
shared Element shared_prefix;

void announce(uint tile, Element prefix, Element total) {
  if (invocation() == 0) {
    if (pass.tiles > 1) post(tile, PREFIX, combine(prefix, total));
    store_total(tile, combine(prefix, total));
    shared_prefix = prefix;
    fence_in_place();
  }
}

void main() {
  // Take a tile.
  uint tile = workgroup_tile();
  uint counter = 0;
  if (draws_ticket()) {
    if (invocation() == 0) shared_ticket = draw_ticket();
    barrier();
    counter = shared_ticket;
    tile = counter % EPOCH_STEP;
  }
  if (checks_in() && gl_SubgroupID == 0) counter = read_counter();
  uint touched = pass.tiles > 1 && gl_SubgroupID == 0 ? touch_post(tile) : 0;

  // Post its total. The epoch is worked out no sooner, or the tile's loads would wait for it. Lane 0's reading is the
  // one that is sure to precede the check-in, and `touched` is used so that no compiler drops its load.
  Element total = reduce_tile(tile);
  epoch = subgroupShuffle(counter | touched, 0) / EPOCH_STEP;
  if (invocation() == 0 && tile > 0) post(tile, TOTAL, total);
  if (checks_in() && invocation() == 0) check_in(tile);
  scan_tile();

  // Look back. Tile 0 has no need to, so it tidies the board.
  if (gl_SubgroupID == 0) {
    Element prefix;
    bool found = true;
    if (tile == 0) prefix = carry_in();
    else found = look_back(tile, prefix);
    if (found) announce(tile, prefix, total);
    if (lane() == 0) prefix_found = found;
    if (tile == 0 && pass.tiles > 1 && lane() == 0) swap_last_tiles();
  }
  barrier();
  if (tile == 0 && pass.tiles > 1) wipe_unused_posts();

  // The fallback.
  if (!prefix_found) {
    Element prefix;
    work_alone(tile, prefix, total);
    announce(tile, prefix, total);
    scan_tile();
    barrier();
  }
  store_tile(tile, shared_prefix);
}
