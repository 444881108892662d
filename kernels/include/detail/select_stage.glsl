// Select for elements that share a quad. While the prefix is still unknown, the kept ones of each batch of stripes are
// compacted through shared memory, back into their registers. A lane then holds every SUBGROUP_SIZE-th unit of the batch,
// so all that waits for the prefix is stores by neighbouring lanes.
const uint BATCH_STRIPES = 8 / QUAD_UNITS, STAGE_UNITS = 8 * SUBGROUP_SIZE;

// Each subgroup writes its own part, and reads it back. The upper half of a word that holds half a word is ignored.
shared uint stage[RUNS * STAGE_UNITS];

StoredElement item_in(uvec4 quad, uint item) { return stored_in(PackedVector(uvec4[](quad)), slot_of(item)); }

uint kept_in(uvec4 quad) {
  uint kept = 0;
  quad += unknown_zero();  // Or every comparison would be kept for stage_kept.
#if SCANBENCH_STORED_BYTES == 2 && !SCANBENCH_CONVERTS
  // Two halves at a time: one that is not 0 carries into its sign bit.
  [[unroll]] for (uint w = 0; w < 4; ++w) kept |= ((quad[w] & 0x7FFF7FFFu) + 0x7FFF7FFFu & 0x80008000u) >> w;
  return bitCount(kept);
#else
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) kept += to_plain(item_in(quad, i));
  return kept * ELEMENT_UNITS;
#endif
}

// Puts the quad's kept items on the stage, so that they end at `end`.
void stage_kept(uvec4 quad, uint end) {
  end += my_run() * STAGE_UNITS;
  [[unroll]] for (int i = VECTOR_ITEMS - 1; i >= 0; --i) {
    if (to_plain(item_in(quad, i)) != 0) {
      end -= ELEMENT_UNITS;
      OutputElement element = SCANBENCH_CONVERTS != 0 ? converted(item_in(quad, i)) : output_in(quad, slot_of(i));
      [[unroll]] for (uint u = 0; u < ELEMENT_UNITS; ++u) stage[end + u] = element.word[u];
    }
  }
}

// Of its batch's units, the one that lane 0 holds as unit u of stripe s.
uint unit_offset(uint s, uint u) { return (s % BATCH_STRIPES * QUAD_UNITS + u) * SUBGROUP_SIZE; }
uint staged_unit(uint s, uint u) { return stage[my_run() * STAGE_UNITS + unit_offset(s, u) + lane()]; }

// Once scan_tile has come to its batch.
uint batch_units(Tile held, uint s) { return kept_through(held, s) + (BATCH_STRIPES - 1) * kept_through(held, s ^ 1); }

// Where few elements are kept, a stripe ends up with one word in each lane at most, and the work on the others is skipped.
const uint WORD_UNITS = QUAD_UNITS / 4;
bool has_more_words(Tile held, uint s) { return unit_offset(s, WORD_UNITS) < batch_units(held, s); }

void unstage_word(inout Tile held, uint s, uint w) {
  QUAD_OF(held.stored, mirrored(s, STRIPES))[w] =
      UNIT_BYTES == 2 ? bitfieldInsert(staged_unit(s, 2 * w), staged_unit(s, 2 * w + 1), 16, 16) : staged_unit(s, w);
}

void unstage(inout Tile held, uint s) {
  unstage_word(held, s, 0);
  if (has_more_words(held, s)) [[unroll]] for (uint w = 1; w < 4; ++w) unstage_word(held, s, w);
}

// It leaves in `kept` what the whole subgroup keeps of each stripe.
void scan_tile(inout Tile held) {
  if (PASS_UP == 0 && holds_run()) [[unroll]] for (uint s = 0; s < STRIPES; s += 2) {
    uint second = min(s + 1, STRIPES - 1), through = held.kept[s / 2];
    held.kept[s / 2] = lanes_total(through);
    stage_kept(stripe(held, s), through & 0xFFFFu);
    if (BATCH_STRIPES == 1) wait_for_lanes(), unstage(held, s), wait_for_lanes();
    if (second > s) stage_kept(stripe(held, second), (BATCH_STRIPES - 1) * kept_through(held, s) + (through >> 16));
    wait_for_lanes();
    if (BATCH_STRIPES == 2) unstage(held, s);
    if (second > s) unstage(held, second);
    wait_for_lanes();
  }
}

void store_unit(MemoryPlace place, Tile held, uint s, uint u) {
  uint bits = stripe(held, s)[u / WORD_UNITS] >> u % WORD_UNITS * 16;
  if (int(unit_offset(s, u)) < int(batch_units(held, s) - lane())) write_unit(place, unit_offset(s, u), bits);
}

void store_run(uint tile, Tile held, Element before_run, bool atomically) {
  uint first = before_run * ELEMENT_UNITS + lane();
  [[unroll]] for (uint s = 0; s < STRIPES; ++s) {
    MemoryPlace place = MEMORY_PLACE_IN(MEMORY_OUTPUT, first, UNIT_BYTES);
    [[unroll]] for (uint u = 0; u < WORD_UNITS; ++u) store_unit(place, held, s, u);
    if (has_more_words(held, s)) [[unroll]] for (uint u = WORD_UNITS; u < QUAD_UNITS; ++u) store_unit(place, held, s, u);
    if ((s + 1) % BATCH_STRIPES == 0) first += batch_units(held, s);
  }
}
