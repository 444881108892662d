// How a lane gets its block of neighbouring quads. Lanes that each read their own would use a fraction of every access. So
// a team of lanes reads its blocks together, a quad each, and trades the quads through shared memory. Stores go the other
// way round. A team of 8 moves whole cache lines.
#if BLOCK_LANES
#if SUBGROUP_SIZE % BLOCK_LANES != 0
#error BLOCK_LANES must divide the subgroup size
#endif
const uint BLOCK_TEAM = BLOCK_LANES;
#else
const uint BLOCK_TEAM = min(8, SUBGROUP_SIZE);
#endif

// Smaller teams move the quads that are left over.
uint team_for(uint q) { return min(BLOCK_TEAM, 1u << LOG2((q ^ HELD_QUADS) + 1) - 1); }

uint lane_offset(uint q) { return (memory_lane() - memory_lane() % team_for(q)) * HELD_QUADS + memory_lane() % team_for(q); }
uint quad_offset(uint q) { return q % team_for(q) * HELD_QUADS + q - q % team_for(q); }

// Each subgroup writes its own part, and reads it back. It takes one word of each quad at a time, or fewer workgroups
// would run at once. The spare column keeps a team's reads in different banks.
const uint TRADE_QUADS = min(BLOCK_TEAM, HELD_QUADS);
shared uint trades[RUNS][TRADE_QUADS][SUBGROUP_SIZE + 1];

void trade_word(inout Packed held, uint first, uint w) {
  [[unroll]] for (uint i = 0; i < TRADE_QUADS; ++i) {
    uint q = min(first + i, HELD_QUADS - 1);
    if (q == first + i) trades[my_run()][i][memory_lane()] = QUAD_OF(held, q)[w];
  }
  wait_for_lanes();
  [[unroll]] for (uint i = 0; i < TRADE_QUADS; ++i) {
    uint q = min(first + i, HELD_QUADS - 1), teammate = memory_lane() % team_for(q), place = q % team_for(q);
    if (q == first + i) QUAD_OF(held, q)[w] = trades[my_run()][i - place + teammate][memory_lane() - teammate + place];
  }
  wait_for_lanes();
}

// Between the order of the accesses and that of the block, either way: it transposes squares of lanes and quads.
void trade_quads(inout Packed held) {
  if (TRADE_QUADS == 1) return;
  [[unroll]] for (uint first = 0; first < HELD_QUADS; first += TRADE_QUADS) {
    [[unroll]] for (uint w = 0; w < 4; ++w) trade_word(held, first, w);
  }
}
