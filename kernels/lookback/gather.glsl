// Two ways to a tile's prefix. Both fold totals strictly left to right from a posted prefix, so that
// prefix(t + 1) = combine(prefix(t), total(t)) holds bit for bit wherever the fold starts: floats are reproducible.
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require

#include "board.glsl"

const uint FOLD_STEP = min(8, SUBGROUP_SIZE);
const uint DEPTH = max(SUBGROUP_SIZE, min(256, 2048 / ELEMENT_BYTES));

// The values of the tiles before this one, nearest first.
shared Element trail[DEPTH];
shared uint late_tile;

uint first_lane_with(bool condition) {
  uvec4 lanes = subgroupBallot(condition);
  return subgroupAny(condition) ? subgroupBallotFindLSB(lanes) : SUBGROUP_SIZE;
}

// The fast way, for one subgroup: walks back a window of tiles at a time until it meets a prefix. False after POLLS.
bool look_back(uint tile, out Element prefix) {
  uint depth = 0;
  prefix = identity();
  for (uint poll = 0; poll < POLLS; ++poll) {
    Post seen = read_post(int(tile) - 1 - int(depth + lane()));
    uint stop = first_lane_with(seen.kind != TOTAL);
    trail[depth + lane()] = lane() <= stop ? seen.value : identity();
    if (subgroupAny(lane() == stop && seen.kind == PREFIX)) {
      subgroupBarrier();
      for (uint end = (depth + stop) / FOLD_STEP * FOLD_STEP + FOLD_STEP; end > 0; end -= FOLD_STEP) {
        [[unroll]] for (uint i = 1; i <= FOLD_STEP; ++i) prefix = combine(prefix, trail[end - i]);
      }
      return true;
    }
    if (stop == SUBGROUP_SIZE && depth + SUBGROUP_SIZE < DEPTH) depth += SUBGROUP_SIZE;
  }
  return false;
}

// For one subgroup: the nearest tile before `tile` that has posted its prefix, or -1.
int nearest_prefix(uint tile) {
  for (int nearest = int(tile) - 1;; nearest -= SUBGROUP_SIZE) {
    uint found = first_lane_with(read_post(nearest - int(lane())).kind == PREFIX);
    if (found < SUBGROUP_SIZE) return nearest - int(found);
  }
}

// For one subgroup: folds posts from tile `next` on, and returns the first tile that has none, or `tile`.
int fold_posted(int next, uint tile, inout Element prefix) {
  uint posted = SUBGROUP_SIZE;
  while (posted == SUBGROUP_SIZE) {
    Post seen = Post(NOTHING, identity());
    if (next + int(lane()) < int(tile)) seen = read_post(next + int(lane()));
    posted = first_lane_with(seen.kind == NOTHING);
    [[dont_unroll]] for (uint i = 0; i < posted; ++i) {
      Element value = shuffle(seen.value, i);
      prefix = combine(subgroupShuffle(seen.kind, i) == PREFIX ? identity() : prefix, value);
    }
    next += int(posted);
  }
  return next;
}

// The fallback, for the whole workgroup: waits for nobody, and reduces each late tile itself, just as its owner would.
// It overwrites the rows. Subgroup 0 gets the result.
Element work_out_prefix(uint tile) {
  Element prefix = identity();
  int next = 0;
  if (gl_SubgroupID == 0) next = nearest_prefix(tile);
  while (true) {
    if (gl_SubgroupID == 0) {
      next = fold_posted(next, tile, prefix);
      if (lane() == 0) late_tile = uint(next);
    }
    barrier();
    uint late = late_tile;
    if (late == tile) break;
    prefix = combine(prefix, reduce_tile(late));
    ++next;
  }
  return prefix;
}
