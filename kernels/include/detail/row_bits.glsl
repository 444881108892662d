// Rows of one length need no flags: their starts, or their ends, are bits at equal steps.

// A bit at each multiple of the length, among the first `count` bits at least.
uint every_row_in(uint count) {
  uint bits = 1;
  [[unroll]] for (uint step = 0; step < 5; ++step) {
    if (1u << step < count) bits |= bits << mix(0, pass.row_length << step, pass.row_length <= 31 >> step);
  }
  return bits;
}

// The distance to the next such bit, from some items further on. They must be no more than a row.
uint distance_after(uint distance, uint items) { return min(distance - items, distance - items + pass.row_length); }
