// The rows of u32x4, whose four words never mix. Four lanes trade words until each has the total of one word over all
// four, so that one scan across the lanes serves the whole element: 11 shuffles a row instead of 28.
uint combine_lanes(uint left, uint right) { return APPLY(left, right); }

// Of two lanes, the lower takes over both first words, and the upper both second ones. Gives the left one, and the total.
uvec2 pair_up(uint first, uint second, uint bit) {
  bool is_upper = (lane() & bit) != 0;
  uint other = subgroupShuffleXor(is_upper ? first : second, bit);
  uint left = is_upper ? other : first, right = is_upper ? second : other;
  return uvec2(left, combine_lanes(left, right));
}

// The reverse: from what precedes the pair, what precedes the lane's own first and second word.
uvec2 hand_back(uint before, uint left, uint bit) {
  bool is_upper = (lane() & bit) != 0;
  uint middle = combine_lanes(before, left);
  uint other = subgroupShuffleXor(is_upper ? before : middle, bit);
  return mix(uvec2(before, other), uvec2(other, middle), bvec2(is_upper));
}

uint word_before(uint word, uint distance) { return mix(NEUTRAL.x, word_from_below(word, distance), lane() >= distance); }

Element scan_rows(inout Vector rows[ROWS]) {
  uint total = NEUTRAL.x;
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    uvec4 quad = rows[r].item[0];
    uvec2 low = pair_up(quad.x, quad.y, 1), high = pair_up(quad.z, quad.w, 1), four = pair_up(low.y, high.y, 2);
    uint inclusive = four.y;
    [[unroll]] for (uint step = 2; step < LOG2(SUBGROUP_SIZE); ++step) {
      inclusive = combine_lanes(word_before(inclusive, 1u << step), inclusive);
    }
    uvec2 before = hand_back(combine_lanes(total, word_before(inclusive, 4)), four.x, 2);
    total = combine_lanes(total, subgroupShuffle(inclusive, SUBGROUP_SIZE - 4 + lane() % 4));
    Element running = uvec4(hand_back(before.x, low.x, 1), hand_back(before.y, high.x, 1));
    rows[r] = scan_vector(running, rows[r]);
  }
  Element totals;
  [[unroll]] for (uint w = 0; w < 4; ++w) totals[w] = subgroupShuffle(total, w);
  return totals;
}
