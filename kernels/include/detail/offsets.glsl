// Ragged rows. The edges are the offsets in the order in which the scan meets them, numbered from 0 to pass.rows. In
// reverse they are complemented, so that they rise either way. An index is a head if its step is among the edges.
uint edge_at(uint number) {
  number = min(number, pass.rows);
  return SCANBENCH_REVERSE != 0 ? ~MEMORY_KEYS_WORD(pass.rows - number) : MEMORY_KEYS_WORD(number);
}

uint step_at(uint index) {
  return (SCANBENCH_REVERSE != 0 ? ~(pass.first_element + pass.count) : pass.first_element) + min(index, pass.count);
}

uint row_before_edge(uint number) { return SCANBENCH_REVERSE != 0 ? pass.rows - number : number - 1; }

// The first edge from number `low` on that is not below `step`; or else the last edge.
uint bisect_edges(uint low, uint step) {
  uint high = pass.rows;
  [[dont_unroll]] while (low < high) {
    uint middle = (low + high) / 2;
    bool is_below = edge_at(middle) < step;
    low = is_below ? middle + 1 : low;
    high = is_below ? high : middle;
  }
  return low;
}

// Of those that end a row. Here every element searches for itself, where tile.glsl searches once for a tile.
uint edge_from(uint index) { return bisect_edges(1, step_at(index)); }

bool is_head(uint index) { return edge_at(edge_from(index)) == step_at(index) || edge_at(0) == step_at(index); }
bool ends_row(uint index) { return is_head(index + 1); }
uint row_of(uint index) { return row_before_edge(edge_from(index + 1)); }

// No element ends an empty row, so the piece that begins the array shares those out by their numbers.
void write_empty_rows(uint first, uint end, uint stride) {
  if (pass.first_element != 0) return;
  [[dont_unroll]] for (uint row = first; row < end; row += stride) {
    if (MEMORY_KEYS_WORD(row) == MEMORY_KEYS_WORD(row + 1)) write_output(row, to_output(segment_start()));
  }
}
