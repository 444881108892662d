// The algorithm's data, in the pass's arrays.
#include "vector.glsl"

// An invocation's items go as whole vectors where they fill them.
const bool VECTORISED = ITEMS % VECTOR_ITEMS == 0;

Items data_get(uint tile_start, uint share, bool scanned) {
  uint index = tile_start + virtual_id(share) * ITEMS;
  Items items;
  if (VECTORISED) {
    [[unroll]] for (uint first = 0; first < ITEMS; first += VECTOR_ITEMS) {
      Vector vector = scanned ? load_partial_vector(index + first) : load_vector(index + first);
      [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) items.item[first + i] = vector.item[i];
    }
  } else {
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) items.item[i] = scanned ? load_partial(index + i) : load(index + i);
  }
  return items;
}

void data_set(uint tile_start, uint share, Items items) {
  uint index = tile_start + virtual_id(share) * ITEMS;
  if (VECTORISED) {
    [[unroll]] for (uint first = 0; first < ITEMS; first += VECTOR_ITEMS) {
      Vector vector;
      [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) vector.item[i] = items.item[first + i];
      store_vector(index + first, vector);
    }
  } else {
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) store(index + i, items.item[i]);
  }
}
