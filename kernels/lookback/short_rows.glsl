// Rows that need no look-back: each tile begins with one, or is within one row of vectors of a head, and reads that.
#if SCANBENCH_PAIRS && !HAS_MARKS
bool tiles_begin_rows() { return TILE % pass.row_length == 0 && pass.row_phase == 0; }
bool has_short_rows() { return tiles_begin_rows() || SCANBENCH_IN_PLACE == 0 && pass.row_length <= ROW_ITEMS; }

// Gives each lane of subgroup 0 its share of what lies just before the tile.
Element read_near(uint tile) {
  Element near = identity();
  if (gl_SubgroupID == 0 && tile > 0 && has_short_rows() && !tiles_begin_rows()) {
    near = reduce_vector(load_vector(tile * TILE - ROW_ITEMS + lane() * VECTOR_ITEMS));
  }
  return near;
}

// What precedes a tile that does not look back. A head stops the carry, which so reaches only past a reverse's padding.
Element prefix_from(Element near) { return combine(carry_in(), lanes_total(shuffle_scan(near))); }
#else
bool has_short_rows() { return false; }
Element read_near(uint tile) { return identity(); }
Element prefix_from(Element near) { return carry_in(); }
#endif
