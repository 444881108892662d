// The scan down columns. A tile is a band of rows of a strip of columns, and the tiles above it are its chain. Each column
// of a tile has a status and a look-back of its own, in one invocation: its watcher. A status whose column has a head in
// the tile is a PREFIX at once.
//
// With many chains, the tile above has long been done, and a glimpse finds its PREFIX. With few, dozens of tiles of a chain
// run at once. They then form windows, as in two_levels.glsl: the last tile publishes for its whole window. Totals are
// folded from the top down in either case, and the windows follow from the shape alone, so floats are reproducible.
#include "primitives/roles.glsl"  // is_leader
#include "column_tile.glsl"       // Loader and storer: load_columns, reduce_columns, store_columns; and the chains.
#include "status.glsl"            // TileStatus
#include "column_status.glsl"     // looks_back, is_watcher, the windows, glimpse_above, publish_column
#include "tile_state.glsl"        // take_ticket, epoch_of, check_in, swap_last_tiles, wipe_unused_statuses
#include "column_fallback.glsl"   // fall_back

// Shared memory         Written by   Read by         Holds
shared uint scan_epoch;  // leader    the workgroup   The epoch.
shared uint gave_up;     // watchers  the workgroup   Not 0 if the fallback must run.

bool look_back(uint tile, uint epoch, Element total, out Element prefix);

void main() {
  // Load, and reduce.
  Ticket ticket = take_ticket();
  uint tile = ticket.tile;
  ticket.touched = touch_statuses(tile);
  Span held = load_columns(tile);
  uvec2 glimpse[PARTS];
  glimpse_above(tile, glimpse);
  uint epoch = epoch_of(ticket);
  check_in(ticket);
  if (is_leader()) {
    scan_epoch = epoch;
    gave_up = 0;
    forget_marks();
    if (looks_back() && tile == 0) swap_last_tiles();
  }
  Element total = reduce_columns(held), prefix;
  epoch = scan_epoch;

  // Look back. After a glimpse, the identities give the very bits that look_back would, even for -0 or an infinity.
  if (is_watcher()) {
    TileStatus above = status_from(glimpse, epoch);
    if (above.kind == PREFIX && !is_withheld(band_of(tile).number - 1)) {
      publish_column(tile, epoch, combine(above.value, combine(identity(), total)));
      prefix = combine(above.value, identity());
    } else if (!look_back(tile, epoch, total, prefix)) {
      atomicOr(gave_up, 1u);
    }
    set_column_prefix(invocation(), prefix);
  }
  barrier();
  if (looks_back() && tile == 0) wipe_unused_statuses(epoch);
  if (gave_up != 0) {
    prefix = fall_back(tile, epoch, total);
    if (is_watcher()) set_column_prefix(invocation(), prefix);
    barrier();
  }

  // Scan, and store.
  store_columns(held, fence_if_marked(tile));
}

// Reads the watcher's statuses in `count` bands, `step` apart, of which the lowest is `above` bands above the tile. The
// rest of the poll counts as empty tiles.
Poll read_poll(uint tile, uint above, uint step, uint count, uint epoch) {
  Poll poll;
  uint lowest = status_above(tile, above), stride = step * band_statuses();
  [[unroll]] for (uint i = 0; i < REACH; ++i) {
    uint status = lowest - i * stride;
    bool is_hidden = is_withheld(band_of(tile).number - above - i * step);
    [[unroll]] for (uint p = 0; p < PARTS; ++p) {
      poll.parts[i][p] = uvec2(payload_of(identity(), p), tag_of(epoch, TOTAL));
      if (i < count) poll.parts[i][p] = is_hidden ? uvec2(0) : read_part(status, p);
    }
  }
  return poll;
}

// False if a status that matters is missing.
bool fold_poll(Poll poll, uint epoch, out Element folded) {
  bool is_complete = true;
  folded = identity();
  [[unroll]] for (int i = int(REACH) - 1; i >= 0; --i) {
    bool is_prefix = has_tag(poll.parts[i], tag_of(epoch, PREFIX)), is_total = has_tag(poll.parts[i], tag_of(epoch, TOTAL));
    is_complete = either(is_prefix, both(is_complete, is_total));
    folded = combine(folded, pair_of(status_from(poll.parts[i], epoch).value.value, is_prefix));
  }
  return is_complete;
}

// For a watcher: first the earlier tiles of its own window, then the windows before it. False after POLLS polls.
bool look_back(uint tile, uint epoch, Element total, out Element prefix) {
  uint band = band_of(tile).number, place = band % REACH & window() - 1, polls = 0;
  prefix = identity();
  if (!ends_window(band)) publish_column(tile, epoch, total);
  while (place > 0 && !fold_poll(read_poll(tile, 1, 1, place, epoch), epoch, prefix)) {
    if (++polls >= POLLS) return false;
  }
  total = combine(prefix, total);
  if (ends_window(band)) publish_column(tile, epoch, total);
  if (band == place || is_prefix(prefix)) return true;

  Element before;
  uint windows = band >> findLSB(window());
  for (bool found = false; !found; ++polls) {
    if (polls >= POLLS) return false;
    found = fold_poll(read_poll(tile, place + 1, window(), windows, epoch), epoch, before) && is_prefix(before);
  }
  if (ends_window(band) && !is_prefix(total)) publish_column(tile, epoch, combine(before, total));
  prefix = combine(before, prefix);
  return true;
}
