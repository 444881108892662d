// The look-back tile by tile, and its fallback. Both fold totals that round strictly left to right from a posted prefix,
// so prefix(t + 1) = combine(prefix(t), total(t)) holds bit for bit wherever the fold starts: floats are reproducible.
#include "board.glsl"

const uint FOLD_STEP = min(OP_OWN != 0 ? 1 : 8, SUBGROUP_SIZE);
const uint DEPTH = max(1, min(256, 2048 / ELEMENT_BYTES) / SUBGROUP_SIZE) * SUBGROUP_SIZE;

// The values of the tiles before this one, nearest first.
shared Element trail[DEPTH];
shared uint late_tile;

bool posts_total(uint tile) { return tile > 0; }
bool posts_prefix(uint tile) { return true; }

// For one subgroup: combines the trail from `farthest` to its start. The rest of that poll holds the identity.
Element fold_trail(uint farthest) {
  Element prefix = identity();
#if OP_MIN || OP_MAX || !IS_FLOAT && !OP_OWN
  // Nothing rounds, so any grouping gives the same bits, and the lanes share the work.
  uint each = farthest / SUBGROUP_SIZE + 1, nearest = (LAST_LANE - lane()) * each;
  [[dont_unroll]] for (uint i = each; i > 0; --i) prefix = combine(prefix, trail[nearest + i - 1]);
  return lanes_total(shuffle_scan(prefix));
#else
  [[dont_unroll]] for (uint end = farthest / FOLD_STEP * FOLD_STEP + FOLD_STEP; end > 0; end -= FOLD_STEP) {
    [[unroll]] for (uint i = 1; i <= FOLD_STEP; ++i) prefix = combine(prefix, trail[end - i]);
  }
  return prefix;
#endif
}

// The fast way, for one subgroup: walks back one tile for each lane at a time until it meets a prefix. False after POLLS.
// Tile 0 never posts a bare total, so every walk ends there at the latest.
bool look_back(uint tile, Element total, out Bounds bounds) {
  uint depth = 0, stop = 0, kind = NOTHING;
  for (uint polls = 0; kind != PREFIX && polls < POLLS; ++polls) {
    depth += kind == TOTAL && depth + SUBGROUP_SIZE < DEPTH ? SUBGROUP_SIZE : 0;
    Post seen = poll(tile - min(tile, 1 + depth + lane()));
    stop = first_lane_with(seen.kind != TOTAL);
    kind = subgroupShuffle(seen.kind, stop);
    trail[depth + lane()] = choose(lane() <= stop, seen.value, identity());
  }
  subgroupBarrier();
  bounds = bounds_after(fold_trail(depth + stop), total);
  return kind == PREFIX;
}

// For one subgroup: the nearest tile before `tile` that has posted its prefix, or else tile 0.
uint nearest_prefix(uint tile) {
  uint kind = NOTHING;
  while (kind != PREFIX && tile > 0) {
    kind = poll(tile - min(tile, 1 + lane())).kind;
    uint stop = first_lane_with(kind == PREFIX);
    kind = subgroupShuffle(kind, stop);
    tile -= min(tile, 1 + stop);
  }
  return tile;
}

// For one subgroup: folds posts from tile `next` on, and returns the first tile that has none, or `tile`.
uint fold_posted(uint next, uint tile, inout Element prefix) {
  for (uint posted = LAST_LANE; posted == LAST_LANE; next += posted) {
    Post seen = poll(min(next + lane(), tile));
    posted = first_lane_with(either(seen.kind == NOTHING, next + lane() >= tile));
    [[dont_unroll]] for (uint i = 0; i < posted; ++i) {
      prefix = combine(choose(subgroupShuffle(seen.kind, i) == PREFIX, identity(), prefix), shuffle(seen.value, i));
    }
  }
  return next;
}

// The fallback, for the whole workgroup: waits for nobody, and reduces each late tile itself, just as its owner would.
// That overwrites the rows, so its own tile comes last. Subgroup 0 gets the result.
Bounds work_alone(uint tile) {
  uint next = 0, late;
  if (gl_SubgroupID == 0) next = nearest_prefix(tile);
  Element running = carry_in();
  Bounds bounds;
  do {
    if (gl_SubgroupID == 0) {
      next = fold_posted(next, tile, running);
      if (lane() == 0) late_tile = next;
    }
    barrier();
    late = late_tile;
    bounds = bounds_after(running, reduce_tile(late));
    running = bounds.through;
#if SCANBENCH_IN_PLACE
    if (gl_SubgroupID == 0) {
      fence_in_place();
      Post seen = read_post(late, epoch);
      running = choose(seen.kind == PREFIX, seen.value, running);
    }
#endif
    ++next;
  } while (late != tile);
  return bounds;
}
