// Which scans look back, and what precedes a tile in the others. An array of one tile has nothing to look back at. Nor do
// short rows need it: each tile begins with a row, or is within one stripe of a row's start and reads that stripe itself.
// A row is a segment of pass.row_length elements (unrelated to ROWS), and its head is its first element. A stripe is one
// vector for each lane of a subgroup.
#if SCANBENCH_HAS_ROWS
uint misfit = TILE % pass.row_length | pass.row_phase;  // Worked out once, since a division is slow.
bool tiles_begin_rows() { return misfit == 0; }
bool has_short_rows() { return tiles_begin_rows() || SCANBENCH_IN_PLACE == 0 && pass.row_length <= STRIPE_ITEMS; }

// Gives each lane of the lookout its share of the stripe before the tile.
Element read_stripe_before(uint tile) {
  Element share = identity();
  if (is_lookout() && tile > 0 && has_short_rows() && !tiles_begin_rows()) {
    share = reduce_vector(load_vector(tile * TILE - STRIPE_ITEMS + lane() * VECTOR_ITEMS));
  }
  return share;
}

// The carry is what the scan starts from. Any head cuts it off, so it counts only after a reverse scan's padding.
Element prefix_without_looking(Element share) { return combine(carry_in(), lanes_total(shuffle_scan(share))); }
#else
bool has_short_rows() { return false; }
Element read_stripe_before(uint tile) { return identity(); }
Element prefix_without_looking(Element share) { return carry_in(); }
#endif

bool looks_back() { return pass.tiles > 1 && !has_short_rows(); }
