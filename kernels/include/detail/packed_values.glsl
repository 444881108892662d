// Between a vector as it is stored and its values, in the order of the scan.
struct PlainVector { Plain item[VECTOR_ITEMS]; };

#if SCANBENCH_IS_NARROW
PlainVector unpack_vector(PackedVector stored) {
  PlainVector vector;
  [[unroll]] for (uint w = 0; w < 4; ++w) {
    vec2 pair = widen_pair(stored.quads[0][w]);
    vector.item[slot_of(2 * w)] = pair.x;
    vector.item[slot_of(2 * w + 1)] = pair.y;
  }
  return vector;
}

uint packed_word(PlainVector vector, uint w) {
  return narrow_pair(vec2(vector.item[slot_of(2 * w)], vector.item[slot_of(2 * w + 1)]));
}
#else
PlainVector unpack_vector(PackedVector stored) {
  PlainVector vector;
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) {
    vector.item[i] = to_plain(stored_in(stored, slot_of(i)));
#if SCANBENCH_CONVERTS && !(OP_ADD || OP_OR || OP_XOR)  // Under those, zeros are the identity.
    vector.item[i] = choose(is_padding(stored, slot_of(i)), plain_identity(), vector.item[i]);
#endif
  }
  return vector;
}

uint packed_word(PlainVector vector, uint w) {
  return word_of(vector.item[slot_of(w / SCANBENCH_OUTPUT_WORDS)], w % SCANBENCH_OUTPUT_WORDS);
}
#endif

PackedVector pack_vector(PlainVector vector) {
  PackedVector packed_output;
  [[unroll]] for (uint w = 0; w < 4 * PACKED_QUADS; ++w) packed_output.quads[w / 4][w % 4] = packed_word(vector, w);
  return packed_output;
}
