// The look-back tile by tile. Totals that round are folded strictly left to right from a published prefix, so
// prefix(t + 1) = combine(prefix(t), total(t)) holds bit for bit wherever the fold starts: floats are reproducible.
#include "tile.glsl"        // Loader and storer: load_tile, reduce_tile, scan_tile, store_tile. Roles: lookout, leader.
#include "status.glsl"      // publish, TileStatus
#include "short_rows.glsl"  // looks_back, read_stripe_before, prefix_without_looking
#include "tile_state.glsl"  // take_ticket, epoch_of, check_in, swap_last_tiles, wipe_unused_statuses, poll, Bounds
#include "in_place.glsl"    // reduce_late_tile; and claim and was_watched, which matter only in place.

// How many tiles a look-back can walk over. If all of them have only a TOTAL, it polls until one has a PREFIX. That counts
// against POLLS too, so the fallback may run though no status is missing.
const uint DEPTH = max(1, min(256, 2048 / SCANBENCH_VALUE_BYTES) / SUBGROUP_SIZE) * SUBGROUP_SIZE;

// Shared memory              Written by   Read by         Holds
shared Plain trail[DEPTH];    // lookout   lookout         The values of earlier tiles, nearest first.
shared bool prefix_found;     // leader    the workgroup   False if the fallback must run.
shared uint late_tile;        // leader    the workgroup   The tile that the fallback reduces next.
shared Element found_prefix;  // leader    the workgroup   The total of everything before this tile.

// Tile 0 goes straight to its prefix, so every look-back ends there at the latest.
bool publishes_total(uint tile) { return tile > 0; }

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
  if (looks_back() && publishes_total(tile) && is_leader()) publish(tile, epoch, TOTAL, total);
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
  // The fallback drops this tile and loads it again at the end. Keeping it would cost the fast path registers.
  if (!prefix_found) {
    announce(tile, epoch, fall_back(tile, epoch, held));
    scan_tile(held);
    barrier();
  }

  // Store.
  if (SCANBENCH_IN_PLACE == 0) SPLIT_TILE(held);  // For the compiler's sake only; see tile.glsl.
  store_tile(tile, held, found_prefix, SCANBENCH_IN_PLACE != 0 && !prefix_found);  // If so, atomically.
}

// Tells later tiles the total through this tile's end, and tells this workgroup its prefix.
void announce(uint tile, uint epoch, Bounds bounds) {
  if (is_leader()) {
    if (looks_back()) publish(tile, epoch, PREFIX, bounds.through);
    store_total(tile, bounds.through);
    found_prefix = bounds.before;
  }
}

// For the lookout: combines the trail from `farthest` to its start. The rest of that poll holds the identity.
// Only the farthest can have a head, so the flags are left out.
Element fold_trail(uint farthest) {
  Plain prefix = plain_identity();
#if OP_MIN || OP_MAX || !IS_FLOAT && !OP_OWN
  // Nothing rounds, so any grouping gives the same bits, and the lanes share the work.
  uint each = farthest / SUBGROUP_SIZE + 1, nearest = (LAST_LANE - lane()) * each;
  [[dont_unroll]] for (uint i = each; i > 0; i -= 1 + unknown_zero()) prefix = combine(prefix, trail[nearest + i - 1]);
  return lanes_total(shuffle_scan(pair_of(prefix, false)));
#else
  const uint STEP = min(OP_OWN != 0 || OP_LOGADDEXP != 0 ? 1 : 32 / SCANBENCH_VALUE_BYTES, SUBGROUP_SIZE);
  [[dont_unroll]] for (uint end = farthest / STEP * STEP + STEP; end > 0; end -= STEP + unknown_zero()) {
    [[unroll]] for (uint i = 1; i <= STEP; ++i) prefix = combine(prefix, trail[end - i]);
  }
  return pair_of(prefix, false);
#endif
}

// For the lookout. Each lane polls one earlier tile. If all have only a TOTAL, the next poll goes further back. If the
// nearest other status is NOTHING, the poll is repeated. If it is a PREFIX, the walk is over. False after POLLS polls.
bool look_back(uint tile, uint epoch, Element total, out Bounds bounds) {
  uint depth = 0, stop = 0, kind = NOTHING;
  for (uint polls = 0; kind != PREFIX && polls < POLLS; ++polls) {
    depth += kind == TOTAL && depth + SUBGROUP_SIZE < DEPTH ? SUBGROUP_SIZE : 0;
    TileStatus seen = poll(tile - min(tile, 1 + depth + lane()), epoch);
    stop = first_lane_with(seen.kind != TOTAL);
    kind = subgroupShuffle(seen.kind, stop);
    trail[depth + lane()] = choose(lane() <= stop, SCANBENCH_VALUE_OF(seen.value), plain_identity());
  }
  subgroupBarrier();
  bounds = bounds_from(fold_trail(depth + stop), total);
  return kind == PREFIX;
}

// For the lookout: the nearest tile before `tile` that has published its prefix, or else tile 0.
uint nearest_prefix(uint tile, uint epoch) {
  uint kind = NOTHING;
  while (kind != PREFIX && tile > 0) {
    kind = poll(tile - min(tile, 1 + lane()), epoch).kind;
    uint stop = first_lane_with(kind == PREFIX);
    kind = subgroupShuffle(kind, stop);
    tile -= min(tile, 1 + stop);
  }
  return tile;
}

// For the lookout: folds statuses from tile `next` on, and returns the first tile that has none, or `tile`.
uint fold_published(uint next, uint tile, uint epoch, inout Element running) {
  for (uint published = LAST_LANE; published == LAST_LANE; next += published) {
    TileStatus seen = poll(min(next + lane(), tile), epoch);
    published = first_lane_with(either(seen.kind == NOTHING, next + lane() >= tile));
    [[dont_unroll]] for (uint i = 0; i < published; ++i) {
      running = combine(choose(subgroupShuffle(seen.kind, i) == PREFIX, identity(), running), shuffle(seen.value, i));
    }
  }
  return next;
}

// The fallback, for the whole workgroup. It waits for nobody. From the nearest prefix it walks forward, takes each status
// that is there, and reduces each late tile itself, just as its owner would. Its own tile comes last, and stays in `held`.
// The lookout gets the result.
Bounds fall_back(uint tile, uint epoch, out Tile held) {
  uint next = 0, late;
  if (is_lookout()) next = nearest_prefix(tile, epoch);
  Element running = carry_in();
  Bounds bounds;
  do {
    if (is_lookout()) {
      next = fold_published(next, tile, epoch, running);
      if (lane() == 0) late_tile = next;
    }
    barrier();
    late = late_tile;
    bounds = bounds_from(running, reduce_late_tile(late, tile, epoch, held));
    running = bounds.through;
    ++next;
  } while (late != tile);
  return bounds;
}
