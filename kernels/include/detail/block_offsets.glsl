// Marks the heads of a tile among the offsets. No tile can publish its total before that, so what counts is how few loads
// wait for one another. The whole workgroup searches, with a probe for each invocation, so two loads in a row find the
// tile's edges among millions. A third reads them. Offsets that do not rise give a wrong scan, but every loop still ends,
// and every access stays inside its array.
#extension GL_KHR_shader_subgroup_ballot : require

// Each invocation reads this many edges at once.
const uint EDGE_LOADS = 4, EDGES_AT_ONCE = EDGE_LOADS * WORKGROUP_SIZE;

// Each subgroup writes its own, and the workgroup reads them all. Steps of the search take the two sets in turn.
shared uint probes_below[2][WORKGROUP_SIZE / SUBGROUP_SIZE];

// How many of the workgroup's edges are below each bound. It contains a barrier.
uvec2 count_below(uint edge, uvec2 bounds, uint set) {
  uint counts = subgroupBallotBitCount(subgroupBallot(edge < bounds.x)) | subgroupBallotBitCount(subgroupBallot(edge < bounds.y)) << 16;
  if (lane() == 0) probes_below[set][gl_SubgroupID] = counts;
  barrier();
  counts = 0;
  [[unroll]] for (uint s = 0; s < WORKGROUP_SIZE / SUBGROUP_SIZE; ++s) counts += probes_below[set][s];
  return uvec2(counts & 0xFFFFu, counts >> 16);
}

// The numbers of the edges from one bound up to the other, and of some more on either side.
uvec2 search_edges(uvec2 bounds) {
  uvec2 range = uvec2(0, pass.rows + 1);
  [[dont_unroll]] for (uint slack = range.y, set = 0; slack > EDGES_AT_ONCE; set ^= 1) {
    uint count = range.y - range.x, stride = count / WORKGROUP_SIZE + 1;
    uvec2 below = count_below(edge_at(range.x + min((invocation() + 1) * stride - 1, count)), bounds, set);
    range = range.x + min(uvec2(below.x, below.y + 1) * stride, count);
    slack = stride < slack / 2 ? stride : 0;
  }
  return range;
}

void mark_head(uint item) { atomicOr(run_heads[item / RUN_ITEMS][item % RUN_ITEMS / 32], 1u << item % RUN_ITEMS % 32); }

// False, with nothing done, if the edges are too many to read.
bool mark_edges(uvec2 range, uvec2 bounds) {
  if (range.y - range.x > 8 * TILE + 2 * EDGES_AT_ONCE) return false;
  [[dont_unroll]] for (uint first = range.x; first <= range.y; first += EDGES_AT_ONCE + unknown_zero()) {
    uint items[EDGE_LOADS];
    [[unroll]] for (uint i = 0; i < EDGE_LOADS; ++i) {
      items[i] = edge_at(min(first + i * WORKGROUP_SIZE + invocation(), range.y)) - bounds.x;
    }
    [[unroll]] for (uint i = 0; i < EDGE_LOADS; ++i) {
      if (items[i] < bounds.y - bounds.x) mark_head(items[i]);
    }
  }
  return true;
}

#ifdef SCANBENCH_HINT_WORD
// A hint saves the search: it is the number of the last edge before a tile. The first tiles work out those of the others,
// once they have stored their own output. Nobody waits for a hint, and one that is missing or stale is found out.
// This many tiles may start before their hints are written. Narrow subgroups may be a CPU driver's, which runs few at once.
const uint UNHINTED_TILES = SUBGROUP_SIZE >= 32 ? 3072 : 32;

void leave_hints(uint tile) {
  uint later = UNHINTED_TILES + tile * WORKGROUP_SIZE + invocation();
  if (later < pass.tiles) atomicStore(SCANBENCH_HINT_WORD(later), bisect_edges(1, step_at(later * TILE)) - 1, gl_ScopeDevice, 0, 0);
}

shared uvec2 hints;  // Invocation 0 writes it, and the workgroup reads it.

bool has_hints(uint tile) { return tile >= UNHINTED_TILES && tile + 1 < pass.tiles; }

void read_hints(uint tile) {
  if (has_hints(tile) && invocation() == 0) {
    hints = uvec2(atomicLoad(SCANBENCH_HINT_WORD(tile), gl_ScopeDevice, 0, 0), atomicLoad(SCANBENCH_HINT_WORD(tile + 1), gl_ScopeDevice, 0, 0) + 1);
  }
}

// The edges of a wrong range do no harm, so they are read before it is checked.
bool mark_by_hints(uint tile, uvec2 bounds) {
  return has_hints(tile) && mark_edges(hints, bounds) && edge_at(hints.x) < bounds.x && edge_at(hints.y) >= bounds.y;
}
#else
void leave_hints(uint tile) {}
void read_hints(uint tile) {}
bool mark_by_hints(uint tile, uvec2 bounds) { return false; }
#endif

// For the workgroup. It contains barriers.
void mark_tile(uint tile) {
  read_hints(tile);
  if (holds_run()) [[unroll]] for (uint first = 0; first < RUN_HEAD_WORDS; first += SUBGROUP_SIZE) run_heads[my_run()][first + lane()] = 0;
  barrier();
  uvec2 bounds = uvec2(step_at(tile * TILE), step_at(tile * TILE + TILE));
  if (!mark_by_hints(tile, bounds) && !mark_edges(search_edges(bounds), bounds)) {
    // Nearly all the rows here are empty, and there may be millions. So each item searches for itself.
    [[dont_unroll]] for (uint item = invocation(); item < TILE; item += WORKGROUP_SIZE + unknown_zero()) {
      if (is_head(tile * TILE + item)) mark_head(item);
    }
  }
  barrier();
}
