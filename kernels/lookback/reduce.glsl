// A reduction needs no prefixes. A fixed number of workgroups each reduce a share of the tiles, and publish the total. The
// last to finish combines the totals, always in one order, and leaves the state as it found it. None waits for another.
#define SCANBENCH_MOST_WORKGROUPS (WORKGROUP_SIZE - LOOKOUT * SUBGROUP_SIZE)  // So that an invocation takes one total.
#include "tile.glsl"    // Loader: load_tile, reduce_tile, join_runs; and the roles, lookout and leader.
#include "status.glsl"  // publish, read_status

#define FINISHED MEMORY_STATE_WORD(0)

shared bool is_last;  // The leader writes it, and the workgroup reads it.

Element reduce_share(uint share, uint shares);
Element reduce_published(uint shares);

void main() {
  uint shares = min(pass.tiles, SCANBENCH_MOST_WORKGROUPS);
  Element total = reduce_share(workgroup_tile(), shares);
  if (shares > 1) {
    if (is_leader()) {
      publish(workgroup_tile(), 0, TOTAL, total);
      is_last = atomicAdd(FINISHED, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease) == shares - 1;
    }
    barrier();
    if (!is_last) return;
    if (is_leader()) atomicStore(FINISHED, 0u, gl_ScopeDevice, 0, 0);
    total = reduce_published(shares);
  }
  if (is_leader()) store_total(pass.tiles - 1, combine(carry_in(), total));
}

// Of one value for each invocation that holds a run. The lookout gets the result, here and below.
Element reduce_invocations(Element total) { return join_runs(shuffle_scan(total), SUBGROUP_SIZE - 1); }

Element reduce_share(uint share, uint shares) {
  Element total = identity();
#if IS_COMMUTATIVE && !SCANBENCH_ADAPTED && !BLOCK_LANES
  // Each invocation reduces its own vectors of all the tiles, with no barrier between them.
  [[dont_unroll]] for (uint tile = share; tile < pass.tiles; tile += shares) {
    if (holds_run()) total = combine(total, reduce_vectors(load_tile(tile).vectors));
  }
  return reduce_invocations(total);
#else
  // Taking the tiles in turn is faster, but reorders them.
  uint first = share, end = pass.tiles, step = shares;
  if (!IS_COMMUTATIVE) {
    uint least = pass.tiles / shares, longer = pass.tiles % shares;
    first = share * least + min(share, longer), end = first + least + uint(share < longer), step = 1;
  }
  [[dont_unroll]] for (uint tile = first; tile < end; tile += step) {
    Tile held = load_tile(tile);
    total = combine(total, reduce_tile(held));
    barrier();
  }
  return total;
#endif
}

// Every total was published before its workgroup was counted. The loop is for drivers that make every atomic relaxed.
Element reduce_published(uint shares) {
  uint share = my_run() * SUBGROUP_SIZE + lane();
  TileStatus seen = TileStatus(NOTHING, identity());
  if (holds_run() && share < shares) {
    do seen = read_status(share, 0, 0);
    while (seen.kind == NOTHING);
    publish(share, 0, NOTHING, identity());
  }
  return reduce_invocations(seen.value);
}
