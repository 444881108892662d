// Reduces and scans the held rows. Values stay plain throughout: heads are bits, and a ballot tells each lane how far
// back its segment reaches.
#if SCANBENCH_PAIRS
#extension GL_KHR_shader_subgroup_ballot : require
#endif

struct PlainVector { Plain item[VECTOR_ITEMS]; };

PlainVector held_vector(uint r) {
  PlainVector vector;
#if SCANBENCH_IS_NARROW
  [[unroll]] for (uint w = 0; w < 4; ++w) {
    vec2 pair = widen_pair(held[r][0][w]);
    vector.item[slot_of(2 * w)] = pair.x;
    vector.item[slot_of(2 * w + 1)] = pair.y;
  }
#else
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) vector.item[i] = to_plain(held_item(r, i));
#endif
  return vector;
}

void hold_vector(uint r, PlainVector vector) {
#if SCANBENCH_IS_NARROW
  [[unroll]] for (uint w = 0; w < 4; ++w) {
    held[r][0][w] = narrow_pair(vec2(vector.item[slot_of(2 * w)], vector.item[slot_of(2 * w + 1)]));
  }
#else
  [[unroll]] for (uint w = 0; w < 4 * VECTOR_QUADS; ++w) {
    held[r][w / 4][w % 4] = word_of(vector.item[slot_of(w / STORED_WORDS)], w % STORED_WORDS);
  }
#endif
}

Plain plain_from(Plain value, uint from_lane) {
  uint words[PLAIN_WORDS];
  [[unroll]] for (uint w = 0; w < PLAIN_WORDS; ++w) words[w] = subgroupShuffle(word_of(value, w), from_lane);
  return from_words(words);
}

Plain plain_from_below(Plain value, uint distance) {
  uint words[PLAIN_WORDS];
  [[unroll]] for (uint w = 0; w < PLAIN_WORDS; ++w) words[w] = word_from_below(word_of(value, w), distance);
  return from_words(words);
}

// Combines each lane's value with those of the `reach` lanes before it.
Plain scan_lanes(Plain value, uint reach) {
  [[unroll]] for (uint step = 0; step < LOG2(SUBGROUP_SIZE); ++step) {
    value = combine(choose(reach >= 1u << step, plain_from_below(value, 1u << step), plain_identity()), value);
  }
  return value;
}

#if SCANBENCH_PAIRS
// The nearest lane up to this one that has a head in the row, or -1.
int lane_with_head(uint r) {
  uvec4 lanes = subgroupBallot(heads_in_row(r) != 0);
#if SUBGROUP_SIZE <= 32
  return findMSB(lanes.x & (2u << lane()) - 1);
#else
  lanes &= gl_SubgroupLeMask;
  return lanes == uvec4(0) ? -1 : int(subgroupBallotFindMSB(lanes));
#endif
}

// What precedes an item in its segment, given what precedes it in the array.
Plain restart(uint r, uint item, Plain before) {
  return choose((heads_in_row(r) & 1u << item) != 0, segment_start(), before);
}
#else
int lane_with_head(uint r) { return -1; }
Plain restart(uint r, uint item, Plain before) { return before; }
#endif

// Returns what precedes this lane's vector. `running` precedes the row, and ends past it.
Plain scan_across_row(uint r, PlainVector vector, inout Plain running) {
  Plain total = vector.item[0];
#if SCANBENCH_PAIRS && SCANBENCH_HAS_INIT
  total = combine(restart(r, 0, plain_identity()), total);
#endif
  [[unroll]] for (uint i = 1; i < VECTOR_ITEMS; ++i) total = combine(restart(r, i, total), vector.item[i]);

  int head = lane_with_head(r);
  total = scan_lanes(total, lane() - max(head, 0));
  total = choose(head < 0, combine(running, total), total);
  Plain before = choose(lane() == 0, running, plain_from_below(total, 1));
  running = plain_from(total, SUBGROUP_SIZE - 1);
  return before;
}

// Scans in the case's mode.
PlainVector scan_row(uint r, inout Plain running) {
  PlainVector vector = held_vector(r);
  Plain after = scan_across_row(r, vector, running);
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) {
    Plain before = restart(r, i, after);
    after = combine(before, vector.item[i]);
    vector.item[i] = MODE_EXCLUSIVE != 0 ? before : after;
  }
  return vector;
}

#if SCANBENCH_PAIRS
// The run's last head as an offset into the run, or -1.
int last_head() {
  int bit = -1;
  [[unroll]] for (int w = 0; w < HEAD_WORDS; ++w) bit = head_bits[w] != 0 ? 32 * w + findMSB(head_bits[w]) : bit;
  uint offset = uint(bit) / VECTOR_ITEMS * ROW_ITEMS + lane() * VECTOR_ITEMS + uint(bit) % VECTOR_ITEMS;
  int last = bit < 0 ? -1 : int(offset);
  [[unroll]] for (uint step = 0; step < LOG2(SUBGROUP_SIZE); ++step) last = max(last, subgroupShuffleXor(last, 1u << step));
  return last;
}
#define PLAIN_OF(element) (element).value
#else
int last_head() { return -1; }
#define PLAIN_OF(element) (element)
#endif

// The run's total. Where operands may be reordered, that takes one subgroup scan instead of one a row.
Element reduce_held() {
  Plain total = plain_identity();
  int head = last_head();
#if SCANBENCH_COMMUTES
  int first_counted = head - int(lane() * VECTOR_ITEMS);
  [[unroll]] for (int r = 0; r < ROWS; ++r) {
    PlainVector vector = held_vector(r);
    Plain in_row = plain_identity();
    [[unroll]] for (int i = 0; i < VECTOR_ITEMS; ++i) {
      bool counts = SCANBENCH_PAIRS == 0 || r * ROW_ITEMS + i >= first_counted;
      in_row = choose(counts, combine(in_row, vector.item[i]), in_row);
    }
    total = combine(total, in_row);
  }
  total = plain_from(scan_lanes(total, lane()), SUBGROUP_SIZE - 1);
#if SCANBENCH_PAIRS && SCANBENCH_HAS_INIT
  total = choose(head >= 0, combine(segment_start(), total), total);
#endif
#else
  [[unroll]] for (uint r = 0; r < ROWS; ++r) scan_across_row(r, held_vector(r), total);
#endif
#if SCANBENCH_PAIRS
  return pair_of(total, head >= 0);
#else
  return total;
#endif
}

#if SCANBENCH_ROW_TOTALS
void store_run(uint tile, Element prefix) {
  Plain running = prefix.value;
  uint distance = distance_to_head(row_start(tile, 0) + 1);
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    PlainVector vector = scan_row(r, running);
    uint index = row_start(tile, r);
    uint ends = (heads_from(distance) | 1u << min(pass.count - 1 - index, VECTOR_ITEMS)) & stored_items(index);
    distance = distance_in_next_row(distance);
    if (ends != 0) {
      uint row = row_of(index + findLSB(ends));
      [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) {
        if ((ends & 1u << i) != 0) write_stored(SCANBENCH_REVERSE != 0 ? row-- : row++, to_stored(vector.item[i]));
      }
    }
  }
}
#else
void store_run(uint tile, Element prefix) {
  Plain running = PLAIN_OF(prefix);
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    hold_vector(r, scan_row(r, running));
    store_held(tile, r);
  }
  store_cut_vector(tile);
}
#endif
