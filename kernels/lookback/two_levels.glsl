// The look-back in two levels. A window is one tile for each lane of a subgroup. Its last tile publishes for all of it:
// first the window's total, then the prefix at its end. The other tiles publish only their own totals.
//
// The totals within a tile's window are scanned across the lanes, and the windows before it are folded left to right
// from a published prefix. Neither order depends on timing, so floats are reproducible. Tiles that all start at once are
// done in two trips to memory, and the serial fold has one step for each window, which suits a costly operator.
#include "tile.glsl"        // Loader and storer: load_tile, reduce_tile, scan_tile, store_tile. Roles: lookout, leader.
#include "status.glsl"      // publish, TileStatus
#include "short_rows.glsl"  // looks_back, read_stripe_before, prefix_without_looking
#include "tile_state.glsl"  // take_ticket, epoch_of, check_in, swap_last_tiles, wipe_unused_statuses, poll, Bounds
#include "in_place.glsl"    // reduce_late_tile; and claim and was_watched, which matter only in place.

// Shared memory              Written by   Read by         Holds
shared bool prefix_found;     // leader    the workgroup   False if the fallback must run.
shared uint late_tile;        // leader    the workgroup   The tile that the fallback reduces next.
shared Element found_prefix;  // leader    the workgroup   The total of everything before this tile.

const uint WINDOW = SUBGROUP_SIZE;

uint window_start(uint tile) { return tile - tile % WINDOW; }
bool ends_window(uint tile) { return tile % WINDOW == LAST_LANE; }

bool look_back(uint tile, uint epoch, Element total, out Bounds bounds);
Bounds fall_back(uint tile, uint epoch, out Tile held);
void announce(uint tile, uint epoch, Bounds bounds);

void main() {
  // Load.
  Ticket ticket = take_ticket();
  uint tile = ticket.tile;
  Tile held = load_tile(tile);

  // Scan. Later tiles wait for the total, so that comes first.
  Element total = reduce_tile(held);
  uint epoch = epoch_of(ticket);
  if (looks_back() && (!ends_window(tile) || has_head(total)) && is_leader()) publish(tile, epoch, TOTAL, total);
  uint claimed = claim(tile, epoch, total);
  check_in(ticket);
  scan_tile(held);

  // Look back. Tile 0 has no need to, so it tidies the state.
  Element stripe_before = read_stripe_before(tile);  // For short rows only.
  if (is_lookout()) {
    Bounds bounds;
    bool found = true;
    if (looks_back() && tile > 0) found = look_back(tile, epoch, total, bounds);
    else bounds = bounds_from(prefix_without_looking(stripe_before), total);
    if (found) announce(tile, epoch, bounds);
    if (lane() == 0) prefix_found = was_watched(claimed, tile, epoch) ? false : found;
    if (looks_back() && tile == 0 && lane() == 0) swap_last_tiles();
    if (LOOKOUT != 0) held = empty_tile();  // So that the look-back may use those registers.
  }
  barrier();
  if (looks_back() && tile == 0) wipe_unused_statuses(epoch);

  // The look-back gave up; or in place, another workgroup found this tile late and may be reading it (claims.glsl).
  // The fallback drops this tile and loads it again at the end.
  if (!prefix_found) {
    announce(tile, epoch, fall_back(tile, epoch, held));
    scan_tile(held);
    barrier();
  }

  // Store.
  if (SCANBENCH_IN_PLACE == 0) SPLIT_TILE(held);  // For the compiler's sake only; see tile.glsl.
  store_tile(tile, held, found_prefix, SCANBENCH_IN_PLACE != 0 && !prefix_found);  // If so, atomically.
}

// Tells later windows the total through this one's end, and tells this workgroup its prefix.
void announce(uint tile, uint epoch, Bounds bounds) {
  if (is_leader()) {
    if (looks_back() && ends_window(tile)) publish(tile, epoch, PREFIX, bounds.through);
    store_total(tile, bounds.through);
    found_prefix = bounds.before;
  }
}

// The statuses of the windows before the tile's, nearest first. Spare lanes read the first again.
TileStatus poll_windows(uint tile, uint epoch) {
  return poll(max(int(window_start(tile) - lane() * WINDOW), int(WINDOW)) - 1, epoch);
}

// From the start of the window, given each lane's total. Those past the tile's own may be anything.
Bounds bounds_in_window(uint tile, Element totals) {
  Element inclusive = shuffle_scan(totals);
  Element before = choose(tile % WINDOW == 0, identity(), shuffle(inclusive, (tile - 1) % WINDOW));
  return Bounds(before, shuffle(inclusive, tile % WINDOW));
}

Bounds bounds_after(Element prefix, Bounds bounds) {
  return Bounds(combine(prefix, bounds.before), combine(prefix, bounds.through));
}

// For the lookout of a tile past the first window: all before its window. False after POLLS polls.
bool fold_windows(uint tile, uint epoch, out Element prefix) {
  TileStatus seen;
  uint stop, kind, polls = 0;
  do {
    seen = poll_windows(tile, epoch);
    stop = first_lane_with(seen.kind != TOTAL);
    kind = subgroupShuffle(seen.kind, stop);
  } while (both(kind != PREFIX, ++polls < POLLS));
  prefix = shuffle(seen.value, stop);
  [[dont_unroll]] for (; stop > 0; --stop) prefix = combine(prefix, shuffle(seen.value, stop - 1));
  return kind == PREFIX;
}

// The lane of the window's last tile that has a head and is before this one, or else 0. No tile before that matters.
uint last_head_before(uint tile, TileStatus seen) {
  if (SCANBENCH_SEGMENTED == 0) return 0;
  return subgroupBallotFindMSB(subgroupBallot(either(lane() == 0, both(seen.kind == PREFIX, lane() < tile % WINDOW))));
}

// For the lookout: first the earlier tiles of its own window, then the windows before it. False after POLLS polls.
bool look_back(uint tile, uint epoch, Element total, out Bounds bounds) {
  TileStatus seen;
  bool found;
  uint polls = 0;
  do {
    seen = poll(min(window_start(tile) + lane(), tile), epoch);
    found = first_lane_with(both(seen.kind == NOTHING, lane() >= last_head_before(tile, seen))) >= tile % WINDOW;
  } while (both(!found, ++polls < POLLS));
  bounds = bounds_in_window(tile, choose(lane() == tile % WINDOW, total, seen.value));

  Element before_window = carry_in();
  if (found && tile >= WINDOW && !has_head(bounds.before)) {
    if (ends_window(tile)) publish(tile, epoch, TOTAL, bounds.through);  // By every lane, so that none parts from the rest.
    found = fold_windows(tile, epoch, before_window);
  }
  bounds = bounds_after(before_window, bounds);
  return found;
}

// For the lookout: the start of the nearest window before the tile's that has published its prefix, or else 0.
uint nearest_prefix(uint tile, uint epoch) {
  uint kind = NOTHING;
  for (tile = window_start(tile); kind != PREFIX && tile > 0;) {
    kind = poll_windows(tile, epoch).kind;
    uint stop = first_lane_with(kind == PREFIX);
    kind = subgroupShuffle(kind, stop);
    tile -= min(tile, (1 + stop) * WINDOW);
  }
  return tile;
}

// Takes in the status of a whole window, if there is one.
bool skip_window(TileStatus window, inout Element before_window) {
  Element after = combine(choose(window.kind == PREFIX, identity(), before_window), window.value);
  before_window = choose(window.kind == NOTHING, before_window, after);
  return window.kind != NOTHING;
}

// For the lookout: takes in statuses from tile `next` on, and returns the first tile that has none, or `tile`.
uint take_published(uint next, uint tile, uint epoch, inout Element before_window, inout Element totals) {
  TileStatus seen;
  uint polled;
  bool skips;
  do {
    polled = window_start(next) + lane();
    seen = poll(min(polled, tile), epoch);
    seen.kind *= uint(polled < tile);
    skips = skip_window(status_in_lane(seen, LAST_LANE), before_window);
    next = skips ? window_start(next) + WINDOW : next;
  } while (skips);
  totals = choose(polled >= next, seen.value, totals);
  return window_start(next) + first_lane_with(both(polled >= next, seen.kind == NOTHING));
}

// The fallback, for the whole workgroup. It waits for nobody. From the nearest prefix it walks forward, takes each status
// that is there, and reduces each late tile itself, just as its owner would. Its own tile comes last, and stays in `held`.
// The lookout gets the result.
Bounds fall_back(uint tile, uint epoch, out Tile held) {
  uint next = 0, late;
  if (is_lookout()) next = nearest_prefix(tile, epoch);
  Element before_window = carry_in(), totals = identity();
  do {
    if (is_lookout()) {
      next = take_published(next, tile, epoch, before_window, totals);
      if (lane() == 0) late_tile = next;
    }
    barrier();
    late = late_tile;
    next = late + 1;
    Element total = reduce_late_tile(late, tile, epoch, held);
    if (is_lookout()) {
      bool closes_window = both(ends_window(late), late != tile);
      totals = choose(lane() == late % WINDOW, total, totals);
      if (closes_window) before_window = combine(before_window, lanes_total(shuffle_scan(totals)));
    }
  } while (late != tile);
  return bounds_after(before_window, bounds_in_window(tile, totals));
}
