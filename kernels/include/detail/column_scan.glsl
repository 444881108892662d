// Scans a span of a column, one chunk after another. column_tile.glsl and column_walk.glsl stand on this.
#include "../primitives/shuffles.glsl"

#define SCANBENCH_SPAN_VECTORS ((ROWS + 1) / 2 * 2)  // Whole sectors.
#define TILE (WORKGROUP_SIZE * SCANBENCH_SPAN_VECTORS * VECTOR_ITEMS)

#include "../scanbench.glsl"
#include "quads.glsl"
#include "atomic_elements.glsl"
#include "row_bits.glsl"
#include "column_grid.glsl"
#include "column_moves.glsl"
#include "column_stage.glsl"

// How far the scan of a span has come.
struct Cursor {
  Plain running;
  uint to_head;        // In rows.
  uint to_end, entry;  // For a reduction: the next row that ends a scan, and its entry of the stream.
};

Cursor cursor_at(Band band, SpanPlace place, Plain before) {
  return Cursor(before, rows_to_head(place), pass.row_length - 1 - place.rows_since_head, entry_of(band, place));
}

// A bit for each item of a chunk that lies a multiple of the length beyond `distance`, which moves on to the next chunk.
uint every_length_from(inout uint distance) {
  uint every = every_row_in(CHUNK_ITEMS) << min(distance, 31);
  distance = distance_after(distance, CHUNK_ITEMS - small_quotient(CHUNK_ITEMS, pass.row_length) * pass.row_length);
  return every;
}

// The total of the span's column in one entry of its stream, if there is such an entry.
void write_total(Band band, SpanPlace place, uint entry, OutputElement total) {
  uint totals = pass.stored_count / pass.row_length, first = band.stream * pass.stream_entries;
  uint number = (first + entry) * pass.columns + row_and_column(band, place).y;
  if (SCANBENCH_REVERSE != 0) number = totals - 1 - number - (pass.count - 1) / pass.row_length;
  if (entry < min(pass.stream_entries, totals / pass.columns - first)) write_output(pass.first_row + number, total);
}

// Scans in the case's mode, into the span's cells. A reduction writes its totals from there.
void scan_chunk(Band band, SpanPlace place, Plain items[CHUNK_ITEMS], inout Cursor cursor) {
  uint heads = every_length_from(cursor.to_head), ends = every_length_from(cursor.to_end) & (1u << CHUNK_ITEMS) - 1;
  if (!place.is_held) return;  // Its items came from cells that their owner may be rewriting.
  [[unroll]] for (uint k = 0; k < CHUNK_ITEMS; ++k) {
    bool is_head = (heads & 1u << k) != 0;
    Plain item = items[k], before = choose(is_head, segment_start(), cursor.running);
    cursor.running = SCANBENCH_HAS_INIT != 0 ? combine(before, item) : choose(is_head, item, combine(cursor.running, item));
    set_cell(cell_of(place, k), to_output(MODE_EXCLUSIVE != 0 ? before : cursor.running));
  }
  if (SCANBENCH_ROW_TOTALS != 0 && place.column >= halo()) {
    [[dont_unroll]] for (; ends != 0; ends &= ends - 1) {
      write_total(band, place, cursor.entry++, get_cell(cell_of(place, findLSB(ends))));
    }
  }
}
