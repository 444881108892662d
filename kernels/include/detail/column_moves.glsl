// Which vectors of a tile of columns an invocation moves between the array and shared memory.
uint first_whole_vector(Band band) { return (band.begin + VECTOR_ITEMS - 1) / VECTOR_ITEMS; }
uint whole_vectors(Band band) { return max(band.end / VECTOR_ITEMS, first_whole_vector(band)) - first_whole_vector(band); }

// The bricks that the teams need at the same time make a plane of shared memory, and a chunk has CHUNK_VECTORS planes. They
// lie a constant apart, so that only the rows of one brick need addresses of their own, and begin in different banks.
const uint PLANE_SLOTS =
    (WORKGROUP_SIZE + max(WORKGROUP_SIZE / 8, WORKGROUP_SIZE / STRIP_COLUMNS * VECTOR_ITEMS) + 12) / 16 * 16 + 3;

// More vectors than any array has. Distances stop growing there, or below a wide array the numbers would wrap around.
const uint FAR = 1u << 28;

// In vectors. `bricks` is a constant.
uint distance_down(uint bricks) { return min(pass.columns, FAR / max(bricks, 1) + 1) * bricks; }

// For the first chunk. The writes are numbered from the stream's first whole vector. So one that the stream's start cuts
// is -1, and one that its end cuts is whole_vectors.
struct Moves {
  uint reads[CHUNK_VECTORS];
  uint writes[CHUNK_VECTORS];  // The same vectors, or FAR for those that another strip writes.
  uint slots[CHUNK_VECTORS];   // Where they lie in shared memory.
  int column;                  // Of the first element of each, in its strip.
  bool is_needed;
};

// In place no strip reads another's columns, so it has no use for its halo, and a vector at its edge is cut.
bool crosses_edge(Band band, Moves moves) {
  return SCANBENCH_IN_PLACE != 0 && has_strips() && (moves.column < 0 || moves.column + VECTOR_ITEMS > band.width);
}

// The answer holds for every chunk, because chunks are an even number of vectors apart.
bool owns(Band band, int column, uint vector) {
  uint sector_end = column + SECTOR_ITEMS - 1 - vector % 2 * VECTOR_ITEMS;
  return SCANBENCH_IN_PLACE != 0 ? column + VECTOR_ITEMS > 0 : any(bvec2(!has_strips(), sector_end < band.width));
}

// A team moves whole bricks, though not its own: neighbouring teams take bricks that are neighbours in the array.
Moves moves_of(Band band) {
  const uint ACROSS = STRIP_COLUMNS / VECTOR_ITEMS;
  uint team = my_team(), slot = invocation() - team * team_size(), first = first_vector(band);
  Moves moves;
  moves.column = 0;
  if (has_strips()) {
    uint row = slot / ACROSS, skew = first_cell(band) + row * (pass.columns % VECTOR_ITEMS);
    moves.column = int(slot % ACROSS * VECTOR_ITEMS - skew % VECTOR_ITEMS - halo());
    first += row * (pass.columns / VECTOR_ITEMS - ACROSS) + strip_start(band);
    slot += skew / VECTOR_ITEMS;
  }
  moves.is_needed = all(bvec2(team < teams(), moves.column < int(band.width)));
  uint most_bricks = uint(float(FAR) / float(pass.columns)) + 1;
  [[unroll]] for (uint v = 0; v < CHUNK_VECTORS; ++v) {
    uint brick = team + v * teams(), owner = brick / CHUNK_VECTORS, plane = brick % CHUNK_VECTORS;
    moves.reads[v] = first + slot + (WALKS ? distance_down(v) : min(owner * SPAN_VECTORS + plane, most_bricks) * pass.columns);
    bool writes = all(bvec2(moves.is_needed, owns(band, moves.column, moves.reads[v])));
    moves.writes[v] = mix(FAR, moves.reads[v] - first_whole_vector(band), writes);
    moves.slots[v] = plane * PLANE_SLOTS + first_slot(owner) + slot;
  }
  return moves;
}
