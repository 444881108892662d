// The adapter: loads and stores that carry out a kind of scan, so that a kernel needs no code of its own for it.
//   reverse     maps each index to a position
//   f16, bf16   are widened by the load, and rounded by the last store
//   --out-type  is what the load converts to, and the default for bool and for integers of 8 and 16 bits
//   columns     are the rows of the transposed array
//   segments    make each Element a pair of a Plain value and a head flag
//   row totals  are an inclusive scan that stores only where a row ends
//   select      is an exclusive sum of ones and zeros, whose store moves the element to that place
// Only the passes over the input and the output come through here. The tiles' totals are scanned as plain arrays of
// Elements, and what `up` stores for `down` is such an array too.
#include "plain.glsl"
#include "stored.glsl"

#if SCANBENCH_SEGMENTED
#include "segments.glsl"

Element element_at(uint index, Plain value) {
  bool head = is_head(index);
  return pair_of(choose(SCANBENCH_HAS_INIT != 0 && head, combine(segment_start(), value), value), head);
}

Plain output_at(uint index, Element element) {
  return choose(MODE_EXCLUSIVE != 0 && is_head(index), segment_start(), element.value);
}
#else
Element element_at(uint index, Plain value) { return value; }
Plain output_at(uint index, Element element) { return element; }
#endif

Element load(uint index) {
  Element element = identity();
  if (is_stored(index)) element = element_at(index, to_plain(read_stored(in_memory(nearest_position(index)))));
  return element;
}

void store(uint index, Element element) {
#if MODE_REDUCE
#elif PASS_UP
  if (index < pass.count) MEMORY_PARTIAL(index) = element;
#elif SCANBENCH_SELECTS
  StoredElement stored = read_stored(nearest_position(index));
  if (is_stored(index) && to_plain(stored) != 0) write_output(element, converted(stored));
#elif SCANBENCH_ROW_TOTALS
  if (is_stored(index) && ends_row(index)) write_output(row_of(index), to_output(element.value));
#if SCANBENCH_HAS_OFFSETS
  if (is_stored(index)) write_empty_rows(position_of(index), pass.rows, pass.stored_count);
#endif
#else
  Plain value = output_at(index, element);
  if (is_stored(index)) write_output(in_memory(position_of(index)), to_output(value));
#endif
}

// A single pass has only the output to store into, and that holds no Element. So a call there fails to compile.
Element load_partial(uint index);
#if MODE_REDUCE
Element load_partial(uint index) { return identity(); }
#elif !PASS_TOP
Element load_partial(uint index) {
  Element element = identity();
  if (index < pass.count) element = MEMORY_PARTIAL(index);
  return element;
}
#endif
