// A faster scan_run for u32x4, whose four components never mix. Four lanes trade words until each has the total of one
// component over all four. One subgroup scan then serves the whole element: 11 shuffles a stripe instead of 28.
uint combine_component(uint left, uint right) { return APPLY(left, right); }

// Of two lanes, the lower takes over both first words, and the upper both second ones. Gives the left one, and the total.
uvec2 pair_up(uint first, uint second, uint bit) {
  bool is_upper = (lane() & bit) != 0;
  uint other = subgroupShuffleXor(is_upper ? first : second, bit);
  uint left = is_upper ? other : first, right = is_upper ? second : other;
  return uvec2(left, combine_component(left, right));
}

// The reverse: from what precedes the pair, what precedes the lane's own first and second word.
uvec2 hand_back(uint before, uint left, uint bit) {
  bool is_upper = (lane() & bit) != 0;
  uint middle = combine_component(before, left);
  uint other = subgroupShuffleXor(is_upper ? before : middle, bit);
  return mix(uvec2(before, other), uvec2(other, middle), bvec2(is_upper));
}

uint word_before(uint word, uint distance) { return mix(NEUTRAL.x, word_from_below(word, distance), lane() >= distance); }

Element scan_run(inout Vector vectors[ROWS]) {
  uint total = NEUTRAL.x;
  [[unroll]] for (uint v = 0; v < ROWS; ++v) {
    uvec4 quad = vectors[v].item[0];
    uvec2 low = pair_up(quad.x, quad.y, 1), high = pair_up(quad.z, quad.w, 1), four = pair_up(low.y, high.y, 2);
    uint inclusive = four.y;
    [[unroll]] for (uint step = 2; step < LOG2(SUBGROUP_SIZE); ++step) {
      inclusive = combine_component(word_before(inclusive, 1u << step), inclusive);
    }
    uvec2 before = hand_back(combine_component(total, word_before(inclusive, 4)), four.x, 2);
    total = combine_component(total, subgroupShuffle(inclusive, SUBGROUP_SIZE - 4 + lane() % 4));
    Element running = uvec4(hand_back(before.x, low.x, 1), hand_back(before.y, high.x, 1));
    vectors[v] = scan_vector(running, vectors[v]);
  }
  Element totals;
  [[unroll]] for (uint w = 0; w < 4; ++w) totals[w] = subgroupShuffle(total, w);
  return totals;
}
