// Two ways to a tile's prefix. Both fold float totals strictly left to right from a posted prefix, so that
// prefix(t + 1) = combine(prefix(t), total(t)) holds bit for bit wherever the fold starts: floats are reproducible.
#extension GL_KHR_shader_subgroup_ballot : require

#include "board.glsl"

const uint LAST_LANE = SUBGROUP_SIZE - 1;
const uint FOLD_STEP = min(OP_OWN != 0 ? 1 : 8, SUBGROUP_SIZE);
const uint DEPTH = max(1, min(256, 2048 / ELEMENT_BYTES) / SUBGROUP_SIZE) * SUBGROUP_SIZE;

// The values of the tiles before this one, nearest first.
shared Element trail[DEPTH];
shared uint late_tile;

// Unlike ||, it never becomes a branch. In code for one subgroup, lanes that part need not meet again for a shuffle.
bool either(bool a, bool b) { return a || b; }

// The first lane in which the condition holds, or else the last lane.
uint first_lane_with(bool condition) {
  return subgroupBallotFindLSB(subgroupBallot(either(condition, lane() == LAST_LANE)));
}

// For one subgroup: combines the trail from `farthest` to its start. The rest of that window holds the identity.
Element fold_trail(uint farthest) {
  Element prefix = identity();
#if IS_COMMUTATIVE && !IS_FLOAT  // Any order gives the same bits, so the lanes share the work.
  [[dont_unroll]] for (uint at = 0; at <= farthest; at += SUBGROUP_SIZE) prefix = combine(prefix, trail[at + lane()]);
  return lanes_total(shuffle_scan(prefix));
#else
  [[dont_unroll]] for (uint end = farthest / FOLD_STEP * FOLD_STEP + FOLD_STEP; end > 0; end -= FOLD_STEP) {
    [[unroll]] for (uint i = 1; i <= FOLD_STEP; ++i) prefix = combine(prefix, trail[end - i]);
  }
  return prefix;
#endif
}

// The fast way, for one subgroup: walks back a window of tiles at a time until it meets a prefix. False after POLLS.
// Tile 0 never posts a bare total, so every walk ends there at the latest.
bool look_back(uint tile, out Element prefix) {
  uint depth = 0, stop = 0, kind = NOTHING;
  for (uint polls = 0; kind != PREFIX && polls < POLLS; ++polls) {
    depth += kind == TOTAL && depth + SUBGROUP_SIZE < DEPTH ? SUBGROUP_SIZE : 0;
    Post seen = read_post(tile - min(tile, 1 + depth + lane()));
    stop = first_lane_with(seen.kind != TOTAL);
    kind = subgroupShuffle(seen.kind, stop);
    trail[depth + lane()] = choose(lane() <= stop, seen.value, identity());
  }
  subgroupBarrier();
  prefix = fold_trail(depth + stop);
  return kind == PREFIX;
}

// For one subgroup: the nearest tile before `tile` that has posted its prefix, or else tile 0.
uint nearest_prefix(uint tile) {
  uint kind = NOTHING;
  while (kind != PREFIX && tile > 0) {
    kind = read_post(tile - min(tile, 1 + lane())).kind;
    uint stop = first_lane_with(kind == PREFIX);
    kind = subgroupShuffle(kind, stop);
    tile -= min(tile, 1 + stop);
  }
  return tile;
}

// For one subgroup: folds posts from tile `next` on, and returns the first tile that has none, or `tile`.
uint fold_posted(uint next, uint tile, inout Element prefix) {
  for (uint posted = LAST_LANE; posted == LAST_LANE; next += posted) {
    Post seen = read_post(min(next + lane(), tile));
    posted = first_lane_with(either(seen.kind == NOTHING, next + lane() >= tile));
    [[dont_unroll]] for (uint i = 0; i < posted; ++i) {
      prefix = combine(choose(subgroupShuffle(seen.kind, i) == PREFIX, identity(), prefix), shuffle(seen.value, i));
    }
  }
  return next;
}

// The fallback, for the whole workgroup: waits for nobody, and reduces each late tile itself, just as its owner would.
// That overwrites the rows, so its own tile comes last. Subgroup 0 gets the prefix and the tile's total.
void work_alone(uint tile, out Element prefix, out Element total) {
  uint next = 0, late;
  if (gl_SubgroupID == 0) next = nearest_prefix(tile);
  Element running = carry_in();
  do {
    if (gl_SubgroupID == 0) {
      next = fold_posted(next, tile, running);
      if (lane() == 0) late_tile = next;
    }
    barrier();
    late = late_tile;
    prefix = running;
    total = reduce_tile(late);
    running = combine(prefix, total);
#if SCANBENCH_IN_PLACE
    if (gl_SubgroupID == 0) {
      fence_in_place();
      Post seen = read_true_post(late);
      running = choose(seen.kind == PREFIX, seen.value, running);
    }
#endif
    ++next;
  } while (late != tile);
}
