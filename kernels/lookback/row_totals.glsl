// The total of each row, whether the rows have one length or offsets. Nothing looks back, and no workgroup waits for another.
//
// A workgroup writes the totals of the rows that lie within its tile. That leaves a RowSpan: the parts of the tile's first
// row and of its last. The tiles are the leaves of a tree, in which a node has as many children as a workgroup can hold.
// A child publishes its RowSpan, and counts itself in. The last to arrive joins all the children, always in one order, and
// goes on as their parent. It leaves the state as it found it.
#include "row_spans.glsl"  // Loader and storer: reduce_rows, join_row_spans, finish_rows; and RowSpan.
#include "status.glsl"     // write_word, read_part

#if WORKGROUP_SIZE < 4 * ROW_SPAN_LANES
#error WORKGROUP_SIZE is too small for the totals of rows
#endif
const uint CHILDREN = WORKGROUP_SIZE / ROW_SPAN_LANES;

// A node has the tagged words of each invocation that holds it, and then a counter. Siblings use that of the eldest.
#define ARRIVED(node) MEMORY_STATE_WORD(status_offset(node) / 4 + 2 * ROW_SPAN_LANES * ROW_SPAN_WORDS)
uint first_word() { return invocation() % ROW_SPAN_LANES * ROW_SPAN_WORDS; }

shared bool is_last;  // Invocation 0 writes it, and the workgroup reads it.

void write_node(uint node, uint kind, RowSpan span) {
  [[unroll]] for (uint w = 0; w < ROW_SPAN_WORDS; ++w) write_word(node, first_word() + w, kind, row_span_word(span, w));
}

// A node is written before it is counted, so the loop waits for memory and not for a workgroup. That is cheaper than a fence.
RowSpan take_node(uint node) {
  uint words[ROW_SPAN_WORDS], kind;
  do {
    kind = TOTAL;
    [[unroll]] for (uint p = 0; p < ROW_SPAN_WORDS * PARTS_PER_WORD; ++p) {
      uvec2 part = read_part(node, first_word() * PARTS_PER_WORD + p);
      words[p / PARTS_PER_WORD] = p % PARTS_PER_WORD == 0 ? part.x : words[p / PARTS_PER_WORD] | part.x << 16;
      kind &= part.y;
    }
  } while (kind == NOTHING);
  write_node(node, NOTHING, empty_row_span());
  return row_span_from(words);
}

// For the workgroup. It contains a barrier.
bool arrives_last(uint node, uint eldest, uint children, RowSpan span) {
  if (invocation() < ROW_SPAN_LANES) write_node(node, TOTAL, span);
  if (ROW_SPAN_LANES > 1) barrier();
  if (invocation() == 0) {
    is_last = atomicAdd(ARRIVED(eldest), 1u) == children - 1;
    if (is_last) atomicStore(ARRIVED(eldest), 0u, gl_ScopeDevice, 0, 0);
  }
  barrier();
  return is_last;
}

void main() {
  RowSpan span = reduce_rows(workgroup_tile());

  // The nodes of a level are numbered from `first` on.
  uint first = 0, nodes = pass.tiles, mine = workgroup_tile();
  [[dont_unroll]] while (nodes > 1) {
    uint eldest = mine - mine % CHILDREN, children = min(nodes - eldest, CHILDREN), child = invocation() / ROW_SPAN_LANES;
    if (!arrives_last(first + mine, first + eldest, children, span)) return;
    span = empty_row_span();
    if (child < children) span = take_node(first + eldest + child);
    span = join_row_spans(span);
    first += nodes, nodes = (nodes - 1) / CHILDREN + 1, mine /= CHILDREN;
  }
  finish_rows(span);
}
