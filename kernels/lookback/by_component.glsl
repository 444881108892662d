// The scan of u32x16. Each of the 16 components has a look-back of its own, in one lane of the lookout, so a status is
// read in one coalesced access. The operators are exact and commute, and any order of totals will do.
#include "component_tile.glsl"  // Loader and storer: load_quarters, reduce_quarters, scan_component, store_quarters.
#include "status.glsl"          // write_word, read_part

bool looks_back() { return pass.tiles > 1; }

#include "tile_state.glsl"  // take_ticket, epoch_of, check_in, swap_last_tiles, wipe_unused_statuses
#include "claims.glsl"      // claim_word, was_watched, watch and fence, which matter only in place.

#define FOR_MY_COMPONENTS for (uint w = lane(); w < VALUE_WORDS; w += SUBGROUP_SIZE)

// Shared memory                          Written by  Read by        Holds, for each component
shared uint tiles_left[VALUE_WORDS];   // lookout     the workgroup  How many tiles its look-back has yet to cover.
shared uint covered[VALUE_WORDS];      // lookout     lookout        The total of the earlier tiles that it has covered.
shared uint tile_totals[VALUE_WORDS];  // lookout     leader         The total through this tile's end.
shared bool is_watched;                // leader      the workgroup  See claims.glsl.

void publish_component(uint tile, uint epoch, uint w, uint kind, uint word);
void look_back(uint epoch, uint w, uint most_polls);
void announce(uint tile, uint epoch, uint w);
uint most_tiles_left();
void fall_back(uint tile, uint epoch, out Quarters held);

uint carry_word(uint tile, uint w) { return tile == 0 ? word_of(carry_in(), w) : NEUTRAL.x; }

// What a tile publishes first. Nothing before a head matters, just as nothing before a prefix does.
uint first_kind(uint tile) { return either(tile == 0, tile_has_head()) ? PREFIX : TOTAL; }
uint first_word(uint tile, uint w) { return reduce_component(w, carry_word(tile, w)); }

void main() {
  // Load, and reduce each run.
  Ticket ticket = take_ticket();
  uint tile = ticket.tile;
  Quarters held = load_quarters(tile, false);
  reduce_quarters(held);
  uint epoch = epoch_of(ticket);
  check_in(ticket);

  // Look back.
  if (is_lookout()) {
    FOR_MY_COMPONENTS publish_component(tile, epoch, w, first_kind(tile), first_word(tile, w));
    uint claimed = 0;
    if (SCANBENCH_IN_PLACE != 0) subgroupBarrier();
    if (SCANBENCH_IN_PLACE != 0 && looks_back() && lane() == 0) claimed = claim_word(tile, epoch);
    FOR_MY_COMPONENTS {
      tiles_left[w] = tile;
      covered[w] = carry_word(tile, w);
      look_back(epoch, w, POLLS);
      if (tiles_left[w] == 0) announce(tile, epoch, w);
    }
    if (lane() == 0) is_watched = was_watched(claimed, tile, epoch);
    if (looks_back() && tile == 0 && lane() == 0) swap_last_tiles();
    if (LOOKOUT != 0) held = empty_quarters();  // So that the look-back may use those registers.
  }
  barrier();
  bool falls_back = either(most_tiles_left() > 0, is_watched);
  if (falls_back) fall_back(tile, epoch, held);

  // Store.
  store_quarters(tile, held, falls_back);
  if (looks_back() && tile == 0) wipe_unused_statuses(epoch);
  if (is_leader() && tile == pass.tiles - 1) {
    uint through[VALUE_WORDS];
    [[unroll]] for (uint w = 0; w < VALUE_WORDS; ++w) through[w] = tile_totals[w];
    store_total(tile, pair_of(from_words(through), false));
  }
}

void publish_component(uint tile, uint epoch, uint w, uint kind, uint word) {
  if (looks_back()) write_word(tile, w, tag_of(epoch, kind), word);
}

// Tells later tiles the total through this tile's end, and tells this workgroup its prefix.
void announce(uint tile, uint epoch, uint w) {
  tile_totals[w] = reduce_component(w, covered[w]);
  publish_component(tile, epoch, w, PREFIX, tile_totals[w]);
  scan_component(w, covered[w]);
}

// The status of one component: its word in x, and its kind in y.
uvec2 read_component(uint tile, uint epoch, uint w) {
  uvec2 seen = read_part(tile, w * PARTS_PER_WORD);
  if (PARTS_PER_WORD == 2) {
    uvec2 upper = read_part(tile, w * PARTS_PER_WORD + 1);
    seen = uvec2(seen.x | upper.x << 16, mix(NOTHING, seen.y, upper.y == seen.y));
  }
  uint kind = seen.y ^ tag_of(epoch, NOTHING);
  return uvec2(seen.x, mix(NOTHING, kind, kind <= PREFIX));
}

// Takes in the status of the nearest tile that is left.
void cover(inout uint left, inout uint total, uvec2 seen) {
  total = mix(APPLY(seen.x, total), total, seen.y == NOTHING);
  left = mix(left - uint(seen.y == TOTAL), 0, seen.y == PREFIX);
}

// Walks back until it meets a prefix, which tile 0 always publishes.
void look_back(uint epoch, uint w, uint most_polls) {
  const uint REACH = 8;  // The tiles in one poll.
  uint left = tiles_left[w], total = covered[w];
  [[dont_unroll]] for (uint polls = 0; both(left > 0, polls < most_polls); ++polls) {
    uvec2 seen[REACH];
    [[unroll]] for (uint i = 0; i < REACH; ++i) seen[i] = read_component(left - min(left, 1 + i), epoch, w);
    uint kind = TOTAL;
    [[unroll]] for (uint i = 0; i < REACH; ++i) {
      kind = mix(NOTHING, seen[i].y, both(kind == TOTAL, !is_withheld(left - 1)));
      cover(left, total, uvec2(seen[i].x, kind));
    }
  }
  tiles_left[w] = left;
  covered[w] = total;
}

uint most_tiles_left() {
  uint most = 0;
  [[unroll]] for (uint w = 0; w < VALUE_WORDS; ++w) most = max(most, tiles_left[w]);
  return most;
}

// The fallback, for the whole workgroup. It waits for nobody: it reduces the nearest late tile itself, and the look-backs
// go on from there. Its own tile comes last, and stays in `held`.
void fall_back(uint tile, uint epoch, out Quarters held) {
  uint left;
  do {
    left = most_tiles_left();
    uint late = left > 0 ? left - 1 : tile;
    bool reads = watch(late, tile, epoch);
    held = load_quarters(reads ? late : tile, true);
    reduce_quarters(held);
    fence();
    if (is_lookout()) FOR_MY_COMPONENTS {
      if (left == 0) announce(tile, epoch, w);
      if (left == 0 || tiles_left[w] != left) continue;
      uvec2 seen = uvec2(0, NOTHING);  // That of a claimed tile has been written, so the loop waits for memory only.
      if (SCANBENCH_IN_PLACE != 0) do seen = read_component(late, epoch, w); while (both(!reads, seen.y == NOTHING));
      cover(tiles_left[w], covered[w], seen.y != NOTHING ? seen : uvec2(first_word(late, w), first_kind(late)));
      look_back(epoch, w, 1);
    }
    barrier();
  } while (left > 0);
  fence();
}
