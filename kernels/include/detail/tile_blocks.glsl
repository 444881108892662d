// The layout of a tile for elements of 16 bytes or more. Each lane scans a block of ROWS neighbouring elements on its
// own, so a run takes one subgroup scan instead of one a stripe. To keep accesses coalesced, a team of BLOCK_LANES lanes
// reads and writes its blocks together, a quad each, and trades the quads by shuffles.
#define BLOCK_QUADS (ROWS * QUADS_PER_VECTOR)
#if ELEMENT_BYTES < 16 || BLOCK_QUADS % BLOCK_LANES != 0 || SUBGROUP_SIZE % BLOCK_LANES != 0
#error BLOCK_LANES needs elements of 16 bytes or more and must divide the subgroup and the quads in ROWS of them
#endif

struct Tile { uvec4 quads[BLOCK_QUADS]; };

#define SPLIT_TILE(held) [[unroll]] for (uint q = 0; q < BLOCK_QUADS; ++q) held.quads[q] = held.quads[q]

Tile empty_tile() {
  Tile held;
  [[unroll]] for (uint q = 0; q < BLOCK_QUADS; ++q) held.quads[q] = uvec4(0);
  return held;
}

// Where an access falls in the array, in quads: the part that depends on the lane, and the constant part.
uint first_quad(uint tile) {
  return run_start(tile) * QUADS_PER_VECTOR + ((lane() - lane() % BLOCK_LANES) * BLOCK_QUADS + lane() % BLOCK_LANES);
}
uint quad_offset(uint q) { return q % BLOCK_LANES * BLOCK_QUADS + q - q % BLOCK_LANES; }

// Between the order of the accesses and that of the block, either way: it transposes squares of lanes and quads.
Tile trade_quads(Tile held) {
  [[unroll]] for (uint step = 0; step < LOG2(BLOCK_LANES); ++step) {
    bvec4 is_upper = bvec4((lane() & 1u << step) != 0);
    [[unroll]] for (uint pair = 0; pair < BLOCK_QUADS / 2; ++pair) {
      uint low = pair + (pair >> step << step), high = low + (1u << step);
      uvec4 traded = subgroupShuffleXor(mix(held.quads[high], held.quads[low], is_upper), 1u << step);
      held.quads[low] = mix(held.quads[low], traded, is_upper);
      held.quads[high] = mix(traded, held.quads[high], is_upper);
    }
  }
  return held;
}

// Here a Vector is one element.
Vector block_item(Tile held, uint v) {
  uvec4 quads[QUADS_PER_VECTOR];
  [[unroll]] for (uint q = 0; q < QUADS_PER_VECTOR; ++q) quads[q] = held.quads[v * QUADS_PER_VECTOR + q];
  return vector_from_quads(quads);
}

void set_block_item(inout Tile held, uint v, Vector vector) {
  [[unroll]] for (uint q = 0; q < QUADS_PER_VECTOR; ++q) held.quads[v * QUADS_PER_VECTOR + q] = quad_of_vector(vector, q);
}

// Past the end it reads the last quad again, which needs no branch.
Tile load_tile(uint tile, bool atomically) {
  Tile held;
  if (holds_run()) {
    uint first = first_quad(tile);
    [[unroll]] for (uint q = 0; q < BLOCK_QUADS; ++q) {
      held.quads[q] = read_quad(MEMORY_INPUT, min(first + quad_offset(q), pass.count * QUADS_PER_VECTOR - 1), atomically);
    }
    held = trade_quads(held);
    [[unroll]] for (uint v = 0; v < ROWS; ++v) {
      Vector vector = block_item(held, v);
      vector.item[0] = choose(run_start(tile) + lane() * ROWS + v < pass.count, vector.item[0], identity());
      set_block_item(held, v, vector);
    }
  }
  return held;
}

// It also scans each run on its own, which leaves scan_tile nothing to do.
Element reduce_tile(inout Tile held) {
  Element total = identity();
  if (holds_run()) {
    total = reduce_vector(block_item(held, 0));
    [[unroll]] for (uint v = 1; v < ROWS; ++v) total = combine(total, reduce_vector(block_item(held, v)));
    total = shuffle_scan(total);
    if (MODE_REDUCE == 0) {
      Element before = lanes_before(total);
      [[unroll]] for (uint v = 0; v < ROWS; ++v) set_block_item(held, v, scan_vector(before, block_item(held, v)));
    }
  }
  return join_runs(total, SUBGROUP_SIZE - 1);
}

void scan_tile(inout Tile held) {}

void store_tile(uint tile, Tile held, Element before_tile, bool atomically) {
#if !MODE_REDUCE
  if (holds_run()) {
    Element prefix = prefix_of_run(before_tile);
    [[unroll]] for (uint v = 0; v < ROWS; ++v) set_block_item(held, v, prepend(prefix, block_item(held, v)));
    held = trade_quads(held);
    uint first = first_quad(tile);
    MemoryPlace place = MEMORY_PLACE(target, first * 16);
    [[unroll]] for (uint q = 0; q < BLOCK_QUADS; ++q) {
      if (first + quad_offset(q) < pass.count * QUADS_PER_VECTOR) {
        write_quad(place, quad_offset(q), held.quads[q], atomically);
      }
    }
  }
#endif
}
