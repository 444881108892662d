// tile.glsl for a scan down columns: the array is batch x length x columns, and is scanned along the middle. It is for a
// single pass, over outputs of up to 16 bytes. detail/column_grid.glsl says which elements make a tile.
//
// Each invocation holds a span: ROWS vectors' worth of one column, from neighbouring rows. Memory is still read and written
// in aligned vectors, whatever the width, and shared memory turns those into spans, a few vectors at a time. The tile stays
// in registers, of which a GPU has several times more. The whole workgroup calls these, in this order:
//
//   Span held = load_columns(tile);
//   Element total = reduce_columns(held);  Invocation c gets the total of the tile's column c.
//   set_column_prefix(c, prefix);          For each column, what precedes the tile. A barrier must follow.
//   store_columns(held, atomically);       See tile.glsl for the last argument.
#ifndef SCANBENCH_COLUMN_TILE_GLSL
#define SCANBENCH_COLUMN_TILE_GLSL

#define SCANBENCH_WALKS 0
#include "detail/column_scan.glsl"

// Each invocation writes the total of its span, and then that of all the spans down to it.
shared Plain span_totals[WORKGROUP_SIZE];
shared Plain column_prefixes[STRIP_COLUMNS];

struct Span {
  uvec4 vectors[SPAN_VECTORS];  // Less those of the first chunk, which wait in shared memory.
  Plain total;                  // After reduce_columns: of the spans above it.
  Band band;
  Moves moves;
  SpanPlace place;
};

// The span's last head, or else a negative number.
int last_head(SpanPlace place) {
  uint first = rows_to_head(place);
  return mix(-1, int(first + small_quotient(SPAN - 1 - min(first, SPAN - 1), pass.row_length) * pass.row_length), first < SPAN);
}

// A bit for each item of the chunk that counts towards the span's total.
uint counted_items(int head, uint chunk) { return ~0u << clamp(head - int(chunk * CHUNK_ITEMS), 0, 31); }

Plain count_item(Plain total, uint counted, uint k, Plain item) {
  return choose((counted & 1u << k) != 0, combine(total, item), total);
}

Plain after_start(int head, Plain total) {
  return choose(SCANBENCH_HAS_INIT != 0 && head >= 0, combine(segment_start(), total), total);
}

// It returns when the last chunk has arrived, and contains a barrier.
Span load_columns(uint tile) {
  Span held;
  held.band = band_of(tile);
  held.moves = moves_of(held.band);
  read_vectors(held.band, held.moves, 0, held.vectors);
  held.place = span_place(held.band);
  stage_chunk(held.moves, held.vectors, CHUNKS - 1);
  return held;
}

// Turns the vectors into the span, and returns its total from its last head on. The chunks go last to first. The first can
// then stay in shared memory, which leaves its registers to the look-back.
Plain gather_span(inout Span held) {
  Plain total = plain_identity();
  int head = last_head(held.place);
  [[unroll]] for (int chunk = CHUNKS - 1; chunk >= 0; --chunk) {
    if (chunk < CHUNKS - 1) {
      barrier();
      stage_chunk(held.moves, held.vectors, chunk);
    }
    Plain in_chunk = plain_identity();
    [[unroll]] for (uint k = 0; k < CHUNK_ITEMS; ++k) {
      uint v = chunk * CHUNK_VECTORS + k / VECTOR_ITEMS;
      if (k % VECTOR_ITEMS == 0) held.vectors[v] = gather_vector(held.place, k / VECTOR_ITEMS);
      Plain item = chunk == 0 ? gather_item(held.place, k) : item_of(held.vectors[v], k % VECTOR_ITEMS, unknown_zero());
      in_chunk = count_item(in_chunk, counted_items(head, chunk), k, item);
    }
    total = combine(in_chunk, total);
    span_totals[invocation()] = total;  // Nothing reads it yet, but a compiler can no longer put the chunk off.
  }
  return after_start(head, total);
}

// Scans the spans' totals down each column, four at a step (Kogge and Stone's network, in radix 4). Where a column's
// scan began follows from the span's place, so no head flags travel.
Element join_spans(Band band, SpanPlace place, Plain total) {
  uint spans_above = rows_to_head(place) < SPAN ? 0 : min((place.rows_since_head + SPAN - 1) / SPAN, place.team);
  span_totals[invocation()] = total;
  barrier();
  [[dont_unroll]] for (uint step = team_size(); step < teams() * team_size(); step *= 4) {
    [[unroll]] for (uint i = 1; i < 4; ++i) {
      if (i * step <= spans_above * team_size()) total = combine(span_totals[invocation() - i * step], total);
    }
    barrier();
    span_totals[invocation()] = total;
    barrier();
  }
  bool has_head = rows_to_head(place) < band_rows() || band.number == 0;
  return pair_of(span_totals[(teams() - 1) * team_size() + min(invocation(), team_size() - 1)], has_head);
}

Element reduce_columns(inout Span held) {
  Element total = join_spans(held.band, held.place, gather_span(held));
  held.total = choose(held.place.team > 0, span_totals[invocation() - min(team_size(), invocation())], plain_identity());
  return total;
}

// What reduce_columns gives for any tile, to the bit, while the workgroup keeps its own. It is slow, and takes few
// registers. A barrier must come before it. In place, it reads atomically.
Element reduce_columns_of(uint tile) {
  Band band = band_of(tile);
  SpanPlace place = span_place(band);
  int head = last_head(place);
  Plain total = plain_identity();
  [[dont_unroll]] for (int chunk = CHUNKS - 1; chunk >= 0; chunk -= int(1 + unknown_zero())) {
    Plain in_chunk = plain_identity();
    [[dont_unroll]] for (uint k = 0; k < CHUNK_ITEMS; k += 1 + unknown_zero()) {
      in_chunk = count_item(in_chunk, counted_items(head, chunk), k, read_item(band, place, chunk * CHUNK_ITEMS + k));
    }
    total = combine(in_chunk, total);
  }
  return join_spans(band, place, after_start(head, total));
}

void set_column_prefix(uint column, Element prefix) { column_prefixes[column] = prefix.value; }

void store_columns(Span held, bool atomically) {
  SpanPlace place = held.place;
  bool follows_prefix = place.rows_since_head > place.team * SPAN;
  Cursor cursor = cursor_at(held.band, place, choose(follows_prefix, combine(column_prefixes[place.column], held.total), held.total));
  if (SCANBENCH_ROW_TOTALS != 0 && cursor.to_end >= SPAN) return;
  [[unroll]] for (uint chunk = 0; chunk < CHUNKS; ++chunk) {
    Plain items[CHUNK_ITEMS];
    [[unroll]] for (uint k = 0; k < CHUNK_ITEMS; ++k) {
      uvec4 vector = held.vectors[chunk * CHUNK_VECTORS + k / VECTOR_ITEMS];
      items[k] = chunk == 0 ? gather_item(place, k) : item_of(vector, k % VECTOR_ITEMS, unknown_zero() / 2);
    }
    if (SCANBENCH_ROW_TOTALS == 0 && chunk > 0) barrier();
    scan_chunk(held.band, place, items, cursor);
    if (SCANBENCH_ROW_TOTALS == 0) store_chunk(held.band, held.moves, distance_down(chunk * CHUNK_VECTORS), atomically);
  }
}

#endif
