// A whole scan down columns in which no workgroup needs another: each walks down one chain (detail/column_grid.glsl),
// with an invocation for each column. It reads ROWS vectors at a time, and scans them in shared memory, two at a time.
// That is half the work of column_tile.glsl, but it takes hundreds of chains to fill a GPU.
#ifndef SCANBENCH_COLUMN_WALK_GLSL
#define SCANBENCH_COLUMN_WALK_GLSL

#define SCANBENCH_WALKS 1
#include "detail/column_scan.glsl"

void walk_columns(uint chain) {
  Band band = band_of(chain);
  Moves moves = moves_of(band);
  SpanPlace place = span_place(band);
  Cursor cursor = cursor_at(band, place, plain_identity());

  // The walk ends when the strip's first vector lies below the stream.
  uint down = 0, end = (band.end - 1) / VECTOR_ITEMS + 1 - first_vector(band) - strip_start(band);
  [[dont_unroll]] do {
    uvec4 vectors[SPAN_VECTORS];
    read_vectors(band, moves, down, vectors);
    [[unroll]] for (uint chunk = 0; chunk < CHUNKS; ++chunk) {
      if (chunk == 0 || down < end) {
        stage_chunk(moves, vectors, chunk);
        Plain items[CHUNK_ITEMS];
        [[unroll]] for (uint k = 0; k < CHUNK_ITEMS; ++k) items[k] = gather_item(place, k);
        scan_chunk(band, place, items, cursor);
        if (SCANBENCH_ROW_TOTALS == 0) store_chunk(band, moves, down, false);
        else barrier();
        down += distance_down(CHUNK_VECTORS);
      }
    }
  } while (down < end);
}

#endif
