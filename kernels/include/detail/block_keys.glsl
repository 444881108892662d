// Marks the heads of a run from its keys or its head flags. A lane loads those of four items at a time, and neighbouring
// lanes load neighbouring ones, whatever the elements' size.
#if RUN_ITEMS % 4 != 0
#error with keys or head flags a run must hold a multiple of 4 elements
#endif

// A turn has up to 8 loads in flight for each lane, whose heads fill a word.
const uint KEY_LOADS = (RUN_ITEMS / 4 + SUBGROUP_SIZE - 1) / SUBGROUP_SIZE;
const uint TURNS = (KEY_LOADS + 7) / 8, TURN_LOADS = min(KEY_LOADS, 8);

// The lanes whose loads lie in one word of run_heads.
const uint SHARERS = min(SUBGROUP_SIZE, 8);

// In the order of the scan. Outside the array it reads the last keys in memory, which needs no branch.
uvec4 read_keys(uint index) {
  uint number = nearest_position(index) / 4;
  uvec4 keys = HAS_HEAD_FLAGS ? MEMORY_KEYS_WORD(number) & uvec4(0xFFu, 0xFF00u, 0xFF0000u, 0xFF000000u) : MEMORY_KEYS_QUAD(number);
  return SCANBENCH_REVERSE != 0 ? keys.wzyx : keys;
}

// The sharers trade groups of four bits, until each holds one word of run_heads.
uint trade_heads(uint heads) {
  [[unroll]] for (uint step = 0; step < LOG2(SHARERS); ++step) {
    uint other = subgroupShuffleXor(heads, 1u << step), shift = 4u << step, lower = ~0u / ((1u << shift) + 1);
    heads = mix(heads & lower | other << shift & ~lower, heads & ~lower | other >> shift & lower, (lane() & 1u << step) != 0);
  }
  return heads;
}

void mark_turn(uint tile, uint turn) {
  uint first = run_start(tile) + turn * 32 * SUBGROUP_SIZE;
  uvec4 keys[TURN_LOADS];
  [[unroll]] for (uint i = 0; i < TURN_LOADS; ++i) keys[i] = read_keys(first + 4 * (lane() + i * SUBGROUP_SIZE));

  // Each lane takes a key from the lane before it. The last lane gives the first its key of the load before.
  uint heads = 0, of_load_before = key_before(first);
  [[unroll]] for (uint i = 0; i < TURN_LOADS; ++i) {
    uint before = 0, place = 4 * (i % (8 / SHARERS) * SHARERS + i / (8 / SHARERS));
    if (!HAS_HEAD_FLAGS || SCANBENCH_REVERSE != 0) {
      before = subgroupShuffle(mix(keys[i].w, of_load_before, lane() == SUBGROUP_SIZE - 1), (lane() - 1) % SUBGROUP_SIZE);
      of_load_before = keys[i].w;
    }
#if SCANBENCH_KEY_BYTES == 1
    // Four flags at a time: one that is not 0 carries into its top bit, and the product gathers those bits.
    uint flags = keys[i].x | keys[i].y | keys[i].z | keys[i].w;
    if (SCANBENCH_REVERSE != 0) flags = flags >> 8 | before << 24;
    uint tops = ((flags & 0x7F7F7F7Fu) + 0x7F7F7F7Fu | flags) & 0x80808080u;
    heads |= (SCANBENCH_REVERSE != 0 ? (tops >> 7) * 0x80402010u : tops * 0x00204081u) >> 28 << place;
#else
    [[unroll]] for (uint k = 0; k < 4; ++k) {
      heads = mix(heads, heads | 1u << place + k, is_head_after(before, keys[i][k]));
      before = keys[i][k];
    }
#endif
  }
  uint word = turn * SUBGROUP_SIZE + lane() % SHARERS * (SUBGROUP_SIZE / SHARERS) + lane() / SHARERS;
  run_heads[my_run()][word] = trade_heads(heads);
}

void mark_run(uint tile) {
  if (TURNS == 1 || HAS_HEAD_FLAGS) {
    [[unroll]] for (uint turn = 0; turn < TURNS; ++turn) mark_turn(tile, turn);
  } else {
    [[dont_unroll]] for (uint turn = 0; turn < TURNS; turn += 1 + unknown_zero()) mark_turn(tile, turn);
  }
}
