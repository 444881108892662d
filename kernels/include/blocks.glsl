// What rows.glsl offers, for elements of 16 bytes or more. Each lane scans a block of ROWS neighbouring elements on
// its own, so a run takes one subgroup scan instead of one a row. To keep accesses coalesced, a team of TEAM_LANES
// lanes reads and writes its blocks together, a quad each, and trades the quads by shuffles.
#define TEAM_LANES SCANBENCH_BLOCK_LANES
#define ELEMENT_QUADS (ELEMENT_BYTES / 16)
#define BLOCK_QUADS (ROWS * ELEMENT_QUADS)
#if ELEMENT_BYTES < 16 || BLOCK_QUADS % TEAM_LANES != 0 || SUBGROUP_SIZE % TEAM_LANES != 0
#error BLOCK_LANES needs elements of 16 bytes or more and must divide the subgroup and the quads in ROWS of them
#endif

uvec4 block[BLOCK_QUADS];

// Where an access falls in the run, in quads: the part that depends on the lane, and the constant part.
uint lane_offset() { return (lane() - lane() % TEAM_LANES) * BLOCK_QUADS + lane() % TEAM_LANES; }
uint access_offset(uint q) { return q % TEAM_LANES * BLOCK_QUADS + q - q % TEAM_LANES; }

// Between the order of the accesses and that of the block, either way: it transposes squares of lanes and quads.
void trade_quads() {
  [[unroll]] for (uint step = 0; step < LOG2(TEAM_LANES); ++step) {
    bvec4 is_upper = bvec4((lane() & 1u << step) != 0);
    [[unroll]] for (uint pair = 0; pair < BLOCK_QUADS / 2; ++pair) {
      uint low = pair + (pair >> step << step), high = low + (1u << step);
      uvec4 traded = subgroupShuffleXor(mix(block[high], block[low], is_upper), 1u << step);
      block[low] = mix(block[low], traded, is_upper);
      block[high] = mix(traded, block[high], is_upper);
    }
  }
}

// Here a Vector is one element.
Vector block_item(uint r) {
  uvec4 quads[ELEMENT_QUADS];
  [[unroll]] for (uint q = 0; q < ELEMENT_QUADS; ++q) quads[q] = block[r * ELEMENT_QUADS + q];
  return vector_from_quads(quads);
}

void set_block_item(uint r, Vector vector) {
  [[unroll]] for (uint q = 0; q < ELEMENT_QUADS; ++q) block[r * ELEMENT_QUADS + q] = quad_of_vector(vector, q);
}

void forget_rows() {
  [[unroll]] for (uint q = 0; q < BLOCK_QUADS; ++q) block[q] = uvec4(0);
}

// Past the end it reads the last quad again, which needs no branch.
void load_block(uint tile) {
  uint first = run_start(tile) * ELEMENT_QUADS + lane_offset();
  [[unroll]] for (uint q = 0; q < BLOCK_QUADS; ++q) {
    block[q] = MEMORY_SOURCE_QUAD(MEMORY_START(source), min(first + access_offset(q), pass.count * ELEMENT_QUADS - 1));
  }
  trade_quads();
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    Vector vector = block_item(r);
    vector.item[0] = choose(run_start(tile) + lane() * ROWS + r < pass.count, vector.item[0], identity());
    set_block_item(r, vector);
  }
}

// Scans the run in place, on its own. The last lane gets its total.
Element scan_blocks() {
  Element total = reduce_vector(block_item(0));
  [[unroll]] for (uint r = 1; r < ROWS; ++r) total = combine(total, reduce_vector(block_item(r)));
  total = shuffle_scan(total);
#if !MODE_REDUCE
  Element before = lanes_before(total);
  [[unroll]] for (uint r = 0; r < ROWS; ++r) set_block_item(r, scan_vector(before, block_item(r)));
#endif
  return total;
}

// Loads the tile and gives its total to subgroup 0. It contains a barrier.
Element reduce_tile(uint tile) {
  Element total = identity();
  if (holds_rows()) {
    load_block(tile);
    total = scan_blocks();
    if (lane() == SUBGROUP_SIZE - 1) runs_scratch_set(my_run(), total);
  }
  barrier();
  if (gl_SubgroupID == 0) total = join_runs();
  return total;
}

// A barrier must follow.
void scan_tile() {}

// Applies everything before the tile, and writes it.
void store_tile(uint tile, Element prefix) {
#if !MODE_REDUCE
  if (!holds_rows()) return;
  prefix = prefix_of_run(prefix);
  [[unroll]] for (uint r = 0; r < ROWS; ++r) set_block_item(r, prepend(prefix, block_item(r)));
  trade_quads();
  uint first = run_start(tile) * ELEMENT_QUADS + lane_offset();
  MemoryPlace place = MEMORY_PLACE(target, first * 16);
  [[unroll]] for (uint q = 0; q < BLOCK_QUADS; ++q) {
    if (first + access_offset(q) < pass.count * ELEMENT_QUADS) MEMORY_TARGET_QUAD(place, access_offset(q)) = block[q];
  }
#endif
}
