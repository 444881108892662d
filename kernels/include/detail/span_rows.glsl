// Where rows of one length end, for row_spans.glsl. The divisions are done once for a span.
#include "row_bits.glsl"

// Of position 0: how far into its row it lies, and which row that is. The host gives both in the order of the scan.
uint first_column() {
  if (SCANBENCH_REVERSE == 0) return pass.row_phase;
  return pass.row_length - 1 - (pass.count - 1 + pass.row_phase) % pass.row_length;
}

uint first_row() { return SCANBENCH_REVERSE != 0 ? row_of(pass.count - 1) : pass.first_row; }

uint row_at(uint position) { return first_row() + (first_column() + position) / pass.row_length; }
uint items_after(uint position) { return pass.row_length - 1 - (first_column() + position) % pass.row_length; }

// Of the first row that does not end in this piece.
bool is_begun(uint row) { return (row - first_row()) * pass.row_length - first_column() != pass.stored_count; }

struct Cursor {
  uint row;           // Of the chunk's first item.
  uint last_item;     // Of that row, counted from the chunk's first.
  uint own_distance;  // From the owner's first item to the last of its row.
  uint every_row;     // A bit at each multiple of the length.
  uvec2 chunk_rows;   // A chunk, as whole rows and more items.
};

Cursor cursor_at(uint position) {
  return Cursor(row_at(position), items_after(position), items_after(position + owner() * OWN_ITEMS), every_row_in(OWN_ITEMS),
                uvec2(CHUNK_ITEMS / pass.row_length, CHUNK_ITEMS % pass.row_length));
}

uint find_ends(inout Cursor cursor, uint first, uint items) {
  uint ends = mix(0, cursor.every_row << cursor.own_distance % 32, cursor.own_distance < 32) & ~0u >> 32 - OWN_ITEMS;
  cursor.row += cursor.chunk_rows.x + uint(cursor.last_item < cursor.chunk_rows.y);
  if (items < CHUNK_ITEMS) cursor.row = row_at(first + items);
  cursor.last_item = distance_after(cursor.last_item, cursor.chunk_rows.y);
  cursor.own_distance = distance_after(cursor.own_distance, cursor.chunk_rows.y);
  return ends;
}

Slice first_total(Cursor at, uint first) { return folded_at(at.last_item); }

void write_totals(Cursor at, uint first, uint row, uint end_row) {
  [[dont_unroll]] for (row += owner(); row < end_row; row += OWNERS + unknown_zero()) {
    write_total(row, folded_at(at.last_item + (row - at.row) * pass.row_length));
  }
}

void write_unwalked_rows(uint span, uint spans, uint row) {}
