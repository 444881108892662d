// The look-back in two levels. A window is one tile for each lane of a subgroup. Its last tile posts for all of it:
// first the window's total, then the prefix at its end. The other tiles post only their own totals.
//
// The totals within a tile's window are scanned across the lanes, and the windows before it are folded left to right
// from a posted prefix. Neither order depends on timing, so floats are reproducible. Tiles that all start at once are
// done in two trips to memory, and the serial fold has one step for each window, which suits a costly operator.
#include "board.glsl"

const uint WINDOW = SUBGROUP_SIZE;

shared uint late_tile;

uint window_start(uint tile) { return tile - tile % WINDOW; }
bool posts_prefix(uint tile) { return tile % WINDOW == LAST_LANE; }
bool posts_total(uint tile) { return !posts_prefix(tile); }

// The posts of the tile's window, in order; and those of the windows before it, nearest first. Spare lanes read again.
Post poll_tiles(uint tile) { return poll(min(window_start(tile) + lane(), tile)); }
Post poll_windows(uint tile) { return poll(max(int(window_start(tile) - lane() * WINDOW), int(WINDOW)) - 1); }

// From the start of the window, given each lane's total. Those past the tile's own may be anything.
Bounds bounds_in_window(uint tile, Element totals) {
  Element inclusive = shuffle_scan(totals);
  Element before = choose(tile % WINDOW == 0, identity(), shuffle(inclusive, (tile - 1) % WINDOW));
  return Bounds(before, shuffle(inclusive, tile % WINDOW));
}

Bounds prepend(Element prefix, Bounds bounds) {
  return Bounds(combine(prefix, bounds.before), combine(prefix, bounds.through));
}

// For one subgroup, and a tile past the first window: all before its window. False after POLLS.
bool fold_windows(uint tile, out Element prefix) {
  Post seen;
  uint stop, kind, polls = 0;
  do {
    seen = poll_windows(tile);
    stop = first_lane_with(seen.kind != TOTAL);
    kind = subgroupShuffle(seen.kind, stop);
  } while (both(kind != PREFIX, ++polls < POLLS));
  prefix = shuffle(seen.value, stop);
  [[dont_unroll]] for (; stop > 0; --stop) prefix = combine(prefix, shuffle(seen.value, stop - 1));
  return kind == PREFIX;
}

// The fast way, for one subgroup. False after POLLS.
bool look_back(uint tile, Element total, out Bounds bounds) {
  Post seen;
  bool found;
  uint polls = 0;
  do {
    seen = poll_tiles(tile);
    found = first_lane_with(seen.kind == NOTHING) >= tile % WINDOW;
  } while (both(!found, ++polls < POLLS));
  bounds = bounds_in_window(tile, choose(lane() == tile % WINDOW, total, seen.value));

  Element before_window = carry_in();
  if (found && tile >= WINDOW) {
    if (posts_prefix(tile)) post(tile, TOTAL, bounds.through);  // By every lane, so that none parts from the others.
    found = fold_windows(tile, before_window);
  }
  bounds = prepend(before_window, bounds);
  return found;
}

// For one subgroup: the start of the nearest window before the tile's that has posted its prefix, or else 0.
uint nearest_prefix(uint tile) {
  uint kind = NOTHING;
  for (tile = window_start(tile); kind != PREFIX && tile > 0;) {
    kind = poll_windows(tile).kind;
    uint stop = first_lane_with(kind == PREFIX);
    kind = subgroupShuffle(kind, stop);
    tile -= min(tile, (1 + stop) * WINDOW);
  }
  return tile;
}

// For one subgroup: takes in a window's post, which the last lane has seen, if there is one.
bool skip_window(Post seen, inout Element before_window) {
  uint kind = subgroupShuffle(seen.kind, LAST_LANE);
  Element after = combine(choose(kind == PREFIX, identity(), before_window), shuffle(seen.value, LAST_LANE));
  before_window = choose(kind == NOTHING, before_window, after);
  return kind != NOTHING;
}

// For one subgroup: takes in posts from tile `next` on, and returns the first tile that has none, or `tile`.
uint take_posted(uint next, uint tile, inout Element before_window, inout Element totals) {
  Post seen;
  uint own;
  bool skips;
  do {
    own = window_start(next) + lane();
    seen = poll(min(own, tile));
    seen.kind *= uint(own < tile);
    skips = skip_window(seen, before_window);
    next = skips ? window_start(next) + WINDOW : next;
  } while (skips);
  totals = choose(own >= next, seen.value, totals);
  return window_start(next) + first_lane_with(both(own >= next, seen.kind == NOTHING));
}

// The fallback, for the whole workgroup: waits for nobody, and reduces each late tile itself, just as its owner would.
// That overwrites the rows, so its own tile comes last. Subgroup 0 gets the result.
Bounds work_alone(uint tile) {
  uint next = 0, late;
  if (gl_SubgroupID == 0) next = nearest_prefix(tile);
  Element before_window = carry_in(), totals = identity();
  do {
    if (gl_SubgroupID == 0) {
      next = take_posted(next, tile, before_window, totals);
      if (lane() == 0) late_tile = next;
    }
    barrier();
    late = late_tile;
    next = late + 1;
    Element total = reduce_tile(late);
    if (gl_SubgroupID == 0) {
      bool ends_window = both(posts_prefix(late), late != tile);
#if SCANBENCH_IN_PLACE
      fence_in_place();
      Post seen = read_post(late, epoch);
      total = choose(both(seen.kind != NOTHING, late != tile), seen.value, total);
      if (ends_window) ends_window = !skip_window(seen, before_window);
#endif
      totals = choose(lane() == late % WINDOW, total, totals);
      if (ends_window) before_window = combine(before_window, lanes_total(shuffle_scan(totals)));
    }
  } while (late != tile);
  return prepend(before_window, bounds_in_window(tile, totals));
}
