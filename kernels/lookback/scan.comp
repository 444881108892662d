// Merrill and Garland's decoupled look-back, with the fallback of Smith, Levien and Owens. Traffic: 2n.
//
// A workgroup takes a tile, loads it into registers and posts its total. One subgroup then gathers the prefix from the
// posts of earlier tiles, and posts that too. If the wait lasts too long the workgroup forgets its tile, works the
// prefix out alone and loads the tile again. Keeping the rows through the fallback would cost the fast path its
// occupancy, even though the fallback hardly ever runs.
#version 460
#include "gather.glsl"

// A ticket ensures that the tiles before it have started, but the loads must wait for it. Without one, a device that
// starts workgroups out of order takes the fallback, which is cheap over this many tiles.
const uint FEW_TILES = 32;

shared uint shared_ticket;
shared bool prefix_found;
shared Element shared_prefix;

void announce(uint tile, Element prefix, Element total) {
  if (invocation() == 0) {
    post(tile, PREFIX, combine(prefix, total));
    store_total(tile, combine(prefix, total));
    shared_prefix = prefix;
  }
}

void main() {
  uint tile = workgroup_tile();
  if (TICKET != 0 && pass.tiles > FEW_TILES) {
    if (invocation() == 0) shared_ticket = draw_ticket();
    barrier();
    tile = shared_ticket;
  }
  uint tag = pass.tiles > 1 && gl_SubgroupID == 0 ? old_tag(tile) : 0;

  Element total = reduce_tile(tile);
  begin_epoch(tag);  // Not sooner, or the tile's loads would wait for the tag.
  if (invocation() == 0 && tile > 0) post(tile, TOTAL, total);
  scan_tile();

  if (gl_SubgroupID == 0) {
    Element prefix;
    bool found = true;
    if (tile == 0) prefix = carry_in();
    else found = look_back(tile, prefix);
    if (found) announce(tile, prefix, total);
    if (lane() == 0) prefix_found = found;
  }
  barrier();

  if (!prefix_found) {
    Element prefix;
    work_alone(tile, prefix, total);
    announce(tile, prefix, total);
    scan_tile();
    barrier();
  }
  store_tile(tile, shared_prefix);
}
