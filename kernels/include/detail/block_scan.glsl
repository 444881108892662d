// Reduces and scans one lane's block. Values stay Plain, since the heads are bits beside them.
#include "running.glsl"

// Takes in a vector's items from `first` on. A tree rounds less than a chain, but each branch would end in a logarithm.
Running plus_items(Running total, PlainVector vector, int first) {
#if OP_LOGADDEXP
  [[unroll]] for (int i = 0; i < VECTOR_ITEMS; ++i) total = plus(total, choose(i >= first, vector.item[i], plain_identity()));
  return total;
#else
  Plain in_vector = vector.item[VECTOR_ITEMS - 1];
  [[unroll]] for (int i = VECTOR_ITEMS - 2; i >= 0; --i) in_vector = choose(i >= first, combine(vector.item[i], in_vector), in_vector);
  return choose(first < VECTOR_ITEMS, combine(total, in_vector), total);
#endif
}

// The total since the block's last head.
Element reduce_block(Packed block, Heads heads) {
  int head = last_head(heads);
  Running total = running_from(choose(head >= 0, segment_start(), plain_identity()));
  [[unroll]] for (int v = 0; v < ROWS; ++v) {
    PackedVector stored = block.vectors[mirrored(v, ROWS)];
    if (SCANBENCH_IS_NARROW != 0) stored.quads[0] += unknown_zero();  // Or the wide values would be kept for scan_block.
    total = plus_items(total, unpack_vector(stored), head - v * VECTOR_ITEMS);
  }
  return pair_of(value_of(total), head >= 0);
}

// Scans in the case's mode, into the output's type.
Packed scan_block(Packed block, Heads heads, Plain before_block) {
  Running after = running_from(before_block), start = running_from(segment_start());
  [[unroll]] for (uint v = 0; v < ROWS; ++v) {
    PlainVector vector = unpack_vector(block.vectors[mirrored(v, ROWS)]);
    [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) {
      bool restarts = is_head(heads, v * VECTOR_ITEMS + i);
      Running before = choose(restarts, start, after);
      if (MODE_EXCLUSIVE != 0 || SCANBENCH_HAS_INIT != 0) after = plus(before, vector.item[i]);
      else after = choose(restarts, running_from(vector.item[i]), plus(after, vector.item[i]));  // One instruction less.
      vector.item[i] = value_of(MODE_EXCLUSIVE != 0 ? before : after);
    }
    block.vectors[mirrored(v, ROWS)] = pack_vector(vector);
  }
  return block;
}
