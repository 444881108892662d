// A reduction needs no prefixes. A fixed number of workgroups each reduce a share of the tiles, and post the total. The
// last to finish combines the posts, always in one order, and leaves the state as it found it. None waits for another.
#define SCANBENCH_MOST_WORKGROUPS (WORKGROUP_SIZE - LOOKOUT * SUBGROUP_SIZE)  // So that an invocation takes one post.
#define POST_BYTES (2 * SCANBENCH_PLAIN_BYTES)
#include "posts.glsl"

#define FINISHED MEMORY_STATE_WORD(0)

shared bool is_last;

// Of one value for each invocation that holds rows. Subgroup 0 gets the result, here and below.
Element reduce_lanes(Element total) {
  total = shuffle_scan(total);
  if (holds_rows() && lane() == SUBGROUP_SIZE - 1) runs_scratch_set(my_run(), total);
  barrier();
  if (gl_SubgroupID == 0) total = join_runs();
  return total;
}

#if IS_COMMUTATIVE && !SCANBENCH_LAYERED && !SCANBENCH_BLOCK_LANES
// Each invocation reduces its own rows of all the tiles, with no barrier between them.
Element reduce_share(uint share, uint shares) {
  Element total = identity();
  [[dont_unroll]] for (uint tile = share; tile < pass.tiles; tile += shares) {
    if (holds_rows()) {
      load_rows(tile);
      total = combine(total, reduce_own_rows(rows));
    }
  }
  return reduce_lanes(total);
}
#else
// Taking the tiles in turn is faster, but reorders them.
Element reduce_share(uint share, uint shares) {
#if IS_COMMUTATIVE
  uint first = share, end = pass.tiles, step = shares;
#else
  uint least = pass.tiles / shares, longer = pass.tiles % shares;
  uint first = share * least + min(share, longer), end = first + least + uint(share < longer), step = 1;
#endif
  Element total = identity();
  [[dont_unroll]] for (uint tile = first; tile < end; tile += step) {
    total = combine(total, reduce_tile(tile));
    barrier();
  }
  return total;
}
#endif

// Every post was made before its workgroup was counted. The loop is for drivers that make every atomic relaxed.
Element take_post(uint share) {
  Post seen;
  do seen = read_post(share, 0);
  while (seen.kind == NOTHING);
  write_post(share, 0, NOTHING, identity());
  return seen.value;
}

Element reduce_posts(uint shares) {
  uint share = my_run() * SUBGROUP_SIZE + lane();
  Element total = identity();
  if (holds_rows() && share < shares) total = take_post(share);
  return reduce_lanes(total);
}

void main() {
  uint shares = min(pass.tiles, SCANBENCH_MOST_WORKGROUPS);
  Element total = reduce_share(workgroup_tile(), shares);
  if (shares > 1) {
    if (invocation() == 0) {
      write_post(workgroup_tile(), 0, TOTAL, total);
      is_last = atomicAdd(FINISHED, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease) == shares - 1;
    }
    barrier();
    if (!is_last) return;
    if (invocation() == 0) atomicStore(FINISHED, 0u, gl_ScopeDevice, 0, 0);
    total = reduce_posts(shares);
  }
  if (invocation() == 0) store_total(pass.tiles - 1, combine(carry_in(), total));
}
