// Reduces the rows of a tile, whether they have one length or offsets. It defines TILE from WORKGROUP_SIZE, ROWS and
// SPAN_CHUNKS. ROW_SPAN_LANES neighbouring invocations hold a RowSpan together. The whole workgroup calls these, and the
// first such invocations get the result:
//
//   reduce_rows(tile)     Writes the totals of the rows within the tile, and returns what is left. It contains a barrier.
//   join_row_spans(span)  Likewise for the spans of all the invocations, which are neighbours. A barrier must precede it.
//   finish_rows(span)     Writes what is left of the whole array.
//
// Each subgroup walks along a span of its own, a chunk at a time, with the loads of the next chunks in flight. Each lane
// folds some neighbouring items of the chunk, and the lanes then write the totals of the rows that end there. The walk
// always goes up through memory. In reverse, the operands change places instead.
//
// Lanes that part at a branch are sure to meet again only where the whole workgroup is together. So every subgroup takes
// the same number of chunks, and no branch of a subgroup's own holds both a lane's branch and a shuffle.
#ifndef SCANBENCH_ROW_SPANS_GLSL
#define SCANBENCH_ROW_SPANS_GLSL

// An owner is a lane, or for the widest elements a few (span_slices.glsl). A lane has ROWS vectors of each chunk, rounded down
// to a power of two. But it has whole quads of the input, no more items than a word has bits, and if that allows, no more
// than fit a stage of about 16 KiB.
#define SLICES (TYPE_U32X16 * 3 + 1)
#define ROW_SPAN_LANES SLICES
#define OWNERS (SUBGROUP_SIZE / SLICES)
#define SUBGROUPS (WORKGROUP_SIZE / SUBGROUP_SIZE)
#define QUAD_ITEMS ((SCANBENCH_STORED_BYTES + 15) / SCANBENCH_STORED_BYTES)
#include "primitives/basics.glsl"
const uint WANTED_ITEMS = min(min(ROWS * VECTOR_ITEMS, 32), 16384 / WORKGROUP_SIZE * SLICES / SCANBENCH_VALUE_BYTES);
const uint OWN_ITEMS = max((1u << LOG2(WANTED_ITEMS + 1)) / 2, QUAD_ITEMS);
const uint CHUNK_ITEMS = OWNERS * OWN_ITEMS, SPAN_ITEMS = SPAN_CHUNKS * CHUNK_ITEMS;
#define TILE (SUBGROUPS * SPAN_ITEMS)

#include "scanbench.glsl"
#include "primitives/shuffles.glsl"
#include "detail/lanes.glsl"
#include "detail/span_slices.glsl"
#include "detail/span_chunk.glsl"

// Either gives the following. Positions count from the start of this piece of the array, and rows from that of the whole.
//   cursor_at(position)                    A Cursor for the chunk that begins there. Its `row` is that of the position.
//   find_ends(cursor, first, items)        A bit for each of the owner's items that ends a row. The cursor passes the chunk.
//   first_total(at, first)                 Of the first row that ends in the folded chunk. `at` is the cursor before it.
//   write_totals(at, first, row, end_row)  Writes such totals, a row for each owner, so the stores are coalesced.
#if SCANBENCH_HAS_OFFSETS
#include "detail/span_offsets.glsl"
#else
#include "detail/span_rows.glsl"
#endif

// What is left of a stretch of the array, when the totals of the rows within it have been written.
struct RowSpan {
  Slice head;     // The total up to the first end of a row, if there is one.
  Slice tail;     // The total since the last, or of it all.
  uint head_row;  // The row of its first item.
  uint next_row;  // The first row that ends after it.
};

bool has_end(RowSpan span) { return span.next_row > span.head_row; }

// It may only come after all the others.
RowSpan empty_row_span() { return RowSpan(no_slice(), no_slice(), 0, 0); }

const uint ROW_SPAN_WORDS = 2 * SLICE_WORDS + 2;

uint row_span_word(RowSpan span, uint w) {
  if (w >= 2 * SLICE_WORDS) return w % 2 == 0 ? span.head_row : span.next_row;
  return word_of(w < SLICE_WORDS ? span.head : span.tail, w % SLICE_WORDS);
}

RowSpan row_span_from(uint words[ROW_SPAN_WORDS]) {
  uint head[SLICE_WORDS], tail[SLICE_WORDS];
  [[unroll]] for (uint w = 0; w < SLICE_WORDS; ++w) head[w] = words[w], tail[w] = words[SLICE_WORDS + w];
  return RowSpan(from_words(head), from_words(tail), words[2 * SLICE_WORDS], words[2 * SLICE_WORDS + 1]);
}

// A span, as far as it has been walked.
struct Walk {
  Cursor cursor;
  uint head_row, end;
  Slice head, tail;
};

// Shared memory would not hold enough chunks to keep a GPU's memory busy, so they wait in registers.
const uint CHUNKS_AHEAD = SUBGROUP_SIZE < 32 ? 1 : clamp(8 / LOADED_QUADS, 1, min(SPAN_CHUNKS, 4));

// Takes in the chunk that begins at `first`, and refills it from further on.
void walk_chunk(inout Walk walk, inout Chunk chunk, uint first) {
  first = min(first, walk.end);
  Cursor at = walk.cursor;
  uint items = min(walk.end - first, CHUNK_ITEMS), ends = find_ends(walk.cursor, first, items), end_row = walk.cursor.row;
  bool is_folded = !REDUCES_AS_LOADED || end_row != at.row || items < CHUNK_ITEMS;

  if (is_folded) stage_chunk(chunk);
  else walk.tail = combine(walk.tail, reduce_chunk(chunk));
  read_chunk(chunk, first + CHUNKS_AHEAD * CHUNK_ITEMS, walk.end);

  // What follows the array must not count, so a chunk that is cut short is folded as if a row ended there.
  Slice own_tail;
  if (items < CHUNK_ITEMS) ends |= bit_of_item(items - 1);
  if (is_folded && items > 0) own_tail = fold_items(ends);
  if (is_folded && items > 0) {
    fold_owners(ends, own_tail, walk.tail);
    if (items < CHUNK_ITEMS) walk.tail = choose(is_begun(end_row), folded_at(items - 1), no_slice());
  }
  if (end_row != at.row) {
    bool has_head = at.row == walk.head_row;
    if (has_head) walk.head = first_total(at, first);
    write_totals(at, first, at.row + uint(has_head), end_row);
  }
  wait_for_lanes();
}

// For the workgroup. Each subgroup gets its own.
RowSpan walk_spans(uint tile) {
  uint number = tile * SUBGROUPS + gl_SubgroupID;
  uint first = min(number * SPAN_ITEMS, pass.stored_count), end = min(first + SPAN_ITEMS, pass.stored_count);
  Chunk chunks[CHUNKS_AHEAD];
  [[unroll]] for (uint c = 0; c < CHUNKS_AHEAD; ++c) read_chunk(chunks[c], first + c * CHUNK_ITEMS, end);

  Cursor cursor = cursor_at(first);
  write_unwalked_rows(number, pass.tiles * SUBGROUPS, cursor.row);
  Walk walk = Walk(cursor, cursor.row, end, no_slice(), no_slice());
  [[dont_unroll]] for (uint done = 0; done < SPAN_CHUNKS; done += CHUNKS_AHEAD + unknown_zero()) {
    [[unroll]] for (uint c = 0; c < CHUNKS_AHEAD; ++c) walk_chunk(walk, chunks[c], first + (done + c) * CHUNK_ITEMS);
  }
  return RowSpan(walk.head, walk.tail, walk.head_row, walk.cursor.row);
}

// Of two neighbours. The row that they share is written, if it ends in one and begins in the other.
RowSpan join_pair(RowSpan lower, RowSpan upper) {
  Slice between = join(lower.tail, choose(has_end(upper), upper.head, upper.tail));
  if (has_end(lower) && has_end(upper)) write_total(upper.head_row, between);
  return RowSpan(choose(has_end(lower), lower.head, between), choose(has_end(upper), upper.tail, between), lower.head_row,
                 max(lower.next_row, upper.next_row));
}

shared RowSpan subgroup_spans[SUBGROUPS][SLICES];  // Each subgroup's first owner writes its own, and the very first reads them.

RowSpan join_subgroups(RowSpan span) {
  if (owner() == 0) subgroup_spans[gl_SubgroupID][my_slice()] = span;
  barrier();
  if (invocation() < SLICES) {
    [[dont_unroll]] for (uint s = 1; s < SUBGROUPS; s += 1 + unknown_zero()) span = join_pair(span, subgroup_spans[s][my_slice()]);
  }
  return span;
}

RowSpan reduce_rows(uint tile) { return join_subgroups(walk_spans(tile)); }

RowSpan join_row_spans(RowSpan span) {
  [[dont_unroll]] for (uint distance = 1; distance < OWNERS; distance *= 2 + unknown_zero()) {
    uint words[ROW_SPAN_WORDS];
    [[unroll]] for (uint w = 0; w < ROW_SPAN_WORDS; ++w) words[w] = subgroupShuffleXor(row_span_word(span, w), distance * SLICES);
    if ((owner() & 2 * distance - 1) == 0) span = join_pair(span, row_span_from(words));
  }
  return join_subgroups(span);
}

// The array may be a piece of a longer one. The row that the scan meets first then goes on from the carry, and the last
// is handed on. A row that the piece cuts short gets its total again from the next piece.
void finish_rows(RowSpan whole) {
  const bool REVERSE = SCANBENCH_REVERSE != 0;
  Slice carry = slice_of(carry_in().value), start = slice_of(segment_start());
  Slice head = combine(REVERSE ? start : carry, whole.head);
  Slice tail = combine(choose(!REVERSE && has_end(whole), start, carry), whole.tail);
  Plain handed_on = whole_of(choose(REVERSE && has_end(whole), head, tail));
  if (invocation() < SLICES) {
    if (has_end(whole)) write_slice(whole.head_row, head);
    if (is_begun(whole.next_row)) write_slice(whole.next_row, tail);
  }
  if (invocation() == 0) store_total(pass.tiles - 1, pair_of(handed_on, false));
}

#endif
