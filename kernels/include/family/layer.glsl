// The scan family as loads and stores, so that a kernel needs no line of its own for any member:
//   reverse     maps each index to a position
//   f16, bf16   are widened by the load, and rounded by the last store
//   segments    make each element a pair with a flag
//   row totals  are an inclusive scan that stores only where a row ends
//   select      is an exclusive sum of ones and zeros, whose store moves the element to that place
// Only the passes over the input and the output come through here. The tiles' totals are scanned as plain arrays of
// Elements, and what `up` stores for `down` is such an array too.
#include "stored.glsl"
#if SCANBENCH_PAIRS
#include "segments.glsl"
#endif

Element load(uint index) {
  Element element = identity();
  if (is_stored(index)) {
    Plain value = to_plain(read_stored(nearest_position(index)));
#if SCANBENCH_PAIRS
    bool head = is_head(index);
    element = pair_of(choose(SCANBENCH_HAS_INIT != 0 && head, combine(segment_start(), value), value), head);
#else
    element = value;
#endif
  }
  return element;
}

void store(uint index, Element element) {
#if MODE_REDUCE
#elif PASS_UP
  if (index < pass.count) MEMORY_PARTIAL(index) = element;
#elif SCANBENCH_SELECTS
  StoredElement stored = read_stored(nearest_position(index));
  if (is_stored(index) && to_plain(stored) != 0) write_stored(element, stored);
#elif SCANBENCH_ROW_TOTALS
  if (is_stored(index) && ends_row(index)) write_stored(row_of(index), to_stored(element.value));
#elif SCANBENCH_PAIRS
  bool restarts = MODE_EXCLUSIVE != 0 && is_head(index);
  if (is_stored(index)) write_stored(position_of(index), to_stored(choose(restarts, segment_start(), element.value)));
#else
  if (is_stored(index)) write_stored(position_of(index), to_stored(element));
#endif
}

// A single pass has only the output to store into, and that no longer holds an Element. A call there fails to compile.
Element load_partial(uint index);
#if !PASS_TOP || MODE_REDUCE
Element load_partial(uint index) {
  Element element = identity();
#if !MODE_REDUCE
  if (index < pass.count) element = MEMORY_PARTIAL(index);
#endif
  return element;
}
#endif
