// The look-back tile by tile. Totals that round are folded strictly left to right from a published prefix, so
// prefix(t + 1) = combine(prefix(t), total(t)) holds bit for bit wherever the fold starts: floats are reproducible.
#include "tile.glsl"        // Loader and storer: load_tile, reduce_tile, scan_tile; and the roles, lookout and leader.
#include "status.glsl"      // publish
#include "tile_state.glsl"  // take_ticket, epoch_of, check_in, poll, and the wiping of old statuses.
#include "short_rows.glsl"  // looks_back, and the prefix of a tile that need not.
#include "in_place.glsl"    // claim, may_read, status_after_reading, store_own_tile. They matter only in place.

const uint DEPTH = max(1, min(256, 2048 / ELEMENT_BYTES) / SUBGROUP_SIZE) * SUBGROUP_SIZE;

// Shared memory              Written by   Read by         Holds
shared Element trail[DEPTH];  // lookout   lookout         The values of earlier tiles, nearest first.
shared bool prefix_found;     // leader    the workgroup   Whether the look-back ended within POLLS.
shared uint late_tile;        // leader    the workgroup   The tile that the fallback reduces next.
shared Element found_prefix;  // leader    the workgroup   The total of everything before this tile.

bool look_back(uint tile, uint epoch, out Element prefix);
Element fall_back(uint tile, uint epoch, out Tile held, out Element through);
void announce(uint tile, uint epoch, Element prefix, Element through);

void main() {
  // Load.
  Ticket ticket = take_ticket(looks_back());
  uint tile = ticket.tile;
  Tile held = load_tile(tile);

  // Scan. Later tiles wait for the total, so that comes first.
  Element total = reduce_tile(held);
  uint epoch = epoch_of(ticket);
  if (looks_back() && tile > 0 && is_leader()) publish(tile, epoch, TOTAL, total);
  check_in(ticket);
  scan_tile(held);

  // Look back. Tile 0 has no need to, so it tidies the state.
  Element stripe_before = read_stripe_before(tile);
  if (is_lookout()) {
    Element prefix;
    bool found = true;
    if (looks_back() && tile > 0) found = look_back(tile, epoch, prefix);
    else prefix = prefix_without_looking(stripe_before);
    Element through = combine(prefix, total);
    if (found) announce(tile, epoch, prefix, through);
    if (lane() == 0) prefix_found = found;
    if (looks_back() && tile == 0 && lane() == 0) swap_last_tiles();
    if (LOOKOUT != 0) held = empty_tile();  // So that the look-back may use those registers.
  }
  barrier();
  if (looks_back() && tile == 0) wipe_unused_statuses(epoch);

  // An earlier tile is late. The fallback drops this tile and loads it again at the end, because keeping it would take
  // registers, and so cost the fast path its occupancy.
  if (!prefix_found) {
    Element through, prefix = fall_back(tile, epoch, held, through);
    announce(tile, epoch, prefix, through);
    scan_tile(held);
    barrier();
  }

  // Store.
  store_own_tile(tile, held, found_prefix);
}

// Tells later tiles the total through this tile's end, and tells this workgroup its prefix.
void announce(uint tile, uint epoch, Element prefix, Element through) {
  if (is_leader()) {
    if (looks_back()) publish(tile, epoch, PREFIX, through);
    store_total(tile, through);
    found_prefix = prefix;
    claim(tile, epoch, looks_back());
  }
}

// For the lookout: combines the trail from `farthest` to its start. The rest of that poll holds the identity.
Element fold_trail(uint farthest) {
  Element prefix = identity();
#if OP_MIN || OP_MAX || !IS_FLOAT && !OP_OWN
  // Nothing rounds, so any grouping gives the same bits, and the lanes share the work.
  uint each = farthest / SUBGROUP_SIZE + 1, nearest = (LAST_LANE - lane()) * each;
  [[dont_unroll]] for (uint i = each; i > 0; --i) prefix = combine(prefix, trail[nearest + i - 1]);
  return lanes_total(shuffle_scan(prefix));
#else
  const uint STEP = min(OP_OWN != 0 ? 1 : 8, SUBGROUP_SIZE);
  [[dont_unroll]] for (uint end = farthest / STEP * STEP + STEP; end > 0; end -= STEP) {
    [[unroll]] for (uint i = 1; i <= STEP; ++i) prefix = combine(prefix, trail[end - i]);
  }
  return prefix;
#endif
}

// For the lookout. Each lane polls one earlier tile. If all have only a TOTAL, the next poll goes further back. If the
// nearest other status is NOTHING, the poll is repeated. If it is a PREFIX, the walk is over. False after POLLS polls.
// Tile 0 never publishes a bare total, so every walk ends there at the latest.
bool look_back(uint tile, uint epoch, out Element prefix) {
  uint depth = 0, stop = 0, kind = NOTHING;
  for (uint polls = 0; kind != PREFIX && polls < POLLS; ++polls) {
    depth += kind == TOTAL && depth + SUBGROUP_SIZE < DEPTH ? SUBGROUP_SIZE : 0;
    TileStatus seen = poll(tile - min(tile, 1 + depth + lane()), epoch);
    stop = first_lane_with(seen.kind != TOTAL);
    kind = subgroupShuffle(seen.kind, stop);
    trail[depth + lane()] = choose(lane() <= stop, seen.value, identity());
  }
  subgroupBarrier();
  prefix = fold_trail(depth + stop);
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
  for (uint published = LAST_LANE; published == LAST_LANE || !may_read(next, tile, epoch); next += published) {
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
// The lookout gets the prefix, and the total through the tile's end.
Element fall_back(uint tile, uint epoch, out Tile held, out Element through) {
  uint next = 0, late;
  if (is_lookout()) next = nearest_prefix(tile, epoch);
  Element running = carry_in(), prefix;
  do {
    if (is_lookout()) {
      next = fold_published(next, tile, epoch, running);
      if (lane() == 0) late_tile = next;
    }
    barrier();
    late = late_tile;
    held = load_tile(late, ATOMICALLY);
    prefix = running;
    through = combine(prefix, reduce_tile(held));
    TileStatus seen = status_after_reading(late, epoch);
    running = choose(seen.kind == PREFIX, seen.value, through);
    ++next;
  } while (late != tile);
  return prefix;
}
