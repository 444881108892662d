// Merrill and Garland's decoupled look-back, with the fallback of Smith, Levien and Owens. Traffic: 2n.
//
// A workgroup draws a tile, loads it into registers and posts its total. One subgroup then gathers the prefix from the
// posts of earlier tiles, and posts that too. If the wait lasts too long the workgroup forgets its tile, works the
// prefix out alone and loads the tile again. Keeping the rows through the fallback would cost the fast path its
// occupancy, even though the fallback hardly ever runs.
#version 460
#include "gather.glsl"

shared uint shared_ticket;
shared bool prefix_found;
shared Element shared_prefix;

void announce(uint tile, Element prefix, Element total) {
  if (invocation() != 0) return;
  Element inclusive = combine(prefix, total);
  post(tile, PREFIX, inclusive);
  store_total(tile, inclusive);
  shared_prefix = prefix;
}

void main() {
  uint ticket = 0;
  if (pass.tiles > 1) {
    if (invocation() == 0) shared_ticket = draw_ticket();
    barrier();
    ticket = shared_ticket;
  }
  uint tile = ticket % (1u << TILE_BITS);
  epoch = ticket >> TILE_BITS;

#if ORDER == 2
  load_rows(tile);
  Element total = scan_rows();
  if (lane() == 0) runs[gl_SubgroupID] = total;
  barrier();
  if (gl_SubgroupID == 0) total = join_runs();
#else
  Element total = reduce_tile(tile);
#endif
  if (invocation() == 0) post(tile, TOTAL, total);
#if ORDER == 1
  finish_rows();
#elif ORDER == 3
  if (gl_SubgroupID != 0) finish_rows();
#endif
  if (gl_SubgroupID == 0) {
    Element prefix;
    bool found = look_back(tile, prefix);
    if (found) announce(tile, prefix, total);
    if (lane() == 0) prefix_found = found;
  }
  barrier();
  if (prefix_found) {
#if ORDER == 0
    finish_rows();
#elif ORDER == 3
    if (gl_SubgroupID == 0) finish_rows();
#endif
    store_rows(tile, combine(shared_prefix, runs[gl_SubgroupID]));
    return;
  }

  Element prefix = work_out_prefix(tile);
  announce(tile, prefix, reduce_tile(tile));
  finish_rows();
  barrier();
  store_rows(tile, combine(shared_prefix, runs[gl_SubgroupID]));
}
