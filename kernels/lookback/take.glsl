// How a workgroup gets its tile, and learns the scan's epoch. It needs board.glsl.
#include "short_rows.glsl"

shared uint shared_ticket;
uint counter, touched;
bool checks_in;

// Otherwise the scan leaves the state alone.
bool uses_board() { return pass.tiles > 1 && !has_short_rows(); }

// It may contain a barrier.
uint take_tile() {
  uint tile = workgroup_tile();
  counter = 0;
  checks_in = uses_board() && !draws_ticket();
  if (uses_board() && draws_ticket()) {
    if (invocation() == 0) shared_ticket = draw_ticket();
    barrier();
    counter = shared_ticket;
    tile = counter % EPOCH_STEP;
  }
  if (checks_in && gl_SubgroupID == 0) counter = read_counter();
  touched = uses_board() && gl_SubgroupID == 0 ? touch_post(tile) : 0;
  return tile;
}

// For after the tile's loads, or they would wait for it. Lane 0's reading is the one that is sure to precede the
// check-in, and `touched` is used so that no compiler drops its load.
void learn_epoch() { epoch = subgroupShuffle(counter | touched, 0) / EPOCH_STEP; }
