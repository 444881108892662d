// A chunk: what a subgroup of row_spans.glsl reduces at once. It is loaded with neighbouring lanes on neighbouring quads of
// 16 bytes. If a row ends in it, it passes through shared memory, so that each owner gets neighbouring items.
const uint LOADED_QUADS = OWN_ITEMS * SCANBENCH_STORED_BYTES / 16 / SLICES;  // Of each lane.
const uint FOLDED_QUADS = OWN_ITEMS * SLICE_WORDS / 4;

struct Chunk { uvec4 quads[LOADED_QUADS]; };

// From `end` on, it keeps what it held.
void read_chunk(inout Chunk chunk, uint first, uint end) {
  const uint QUADS_EACH = (SCANBENCH_STORED_BYTES + 15) / 16;
  uint quad = first / QUAD_ITEMS * QUADS_EACH + lane();
  int left = int((end + QUAD_ITEMS - 1) / QUAD_ITEMS * QUADS_EACH - quad);
  MemoryPlace place = MEMORY_PLACE_IN(MEMORY_INPUT, quad, 16);
  [[unroll]] for (int q = 0; q < LOADED_QUADS; ++q) {
    if (q * SUBGROUP_SIZE < left) chunk.quads[q] = MEMORY_SOURCE_QUAD(place, q * SUBGROUP_SIZE);
  }
}

Slice item_in(Chunk chunk, uint item) {
#if SLICES > 1
  return chunk.quads[item];
#elif SCANBENCH_WIDENS_F16 || SCANBENCH_WIDENS_BF16
  return widen_pair(chunk.quads[item / 8][item / 2 % 4])[item % 2];
#else
  StoredElement stored;
  [[unroll]] for (uint w = 0; w < STORED_WORDS; ++w) {
    uint first_byte = item * SCANBENCH_STORED_BYTES + 4 * w;
    stored.word[w] = chunk.quads[first_byte / 16][first_byte / 4 % 4] >> first_byte % 4 * 8;
    stored.word[w] &= ~0u >> 32 - 8 * min(SCANBENCH_STORED_BYTES, 4);
  }
  return to_plain(stored);
#endif
}

// As it was loaded, a chunk can be reduced if the order does not matter, and no lane has only a part of a slice.
const bool REDUCES_AS_LOADED = SCANBENCH_VALUES_COMMUTE != 0 && SCANBENCH_STORED_BYTES <= 16 * SLICES;

Slice reduce_chunk(Chunk chunk) {
  Running running = running_from(item_in(chunk, 0));
  [[unroll]] for (uint i = 1; i < OWN_ITEMS; ++i) running = plus(running, item_in(chunk, i));
  return reduce_owners(value_of(running));
}

// Each subgroup writes its own stage, and reads it back. Where an owner's quads are a power of two, a quad of padding after
// every eight keeps the lanes on different banks. The parts of an address then share no bits, and so can be padded apart.
const uint STAGE_PADDING = uint((FOLDED_QUADS & FOLDED_QUADS - 1) == 0);
const uint STAGE_QUADS = SUBGROUP_SIZE * FOLDED_QUADS * (8 + STAGE_PADDING) / 8;
shared uvec4 stage[SUBGROUPS * STAGE_QUADS];

uint padded_quad(uint quad) { return quad + quad / 8 * STAGE_PADDING; }
#define STAGED(quad, constant) stage[gl_SubgroupID * STAGE_QUADS + padded_quad(quad) + padded_quad(constant)]

// The lane's quad q, where each lane has so many.
#define OWN_QUAD(quads, q) STAGED(owner() * (quads) * SLICES + my_slice(), (q) * SLICES)

void stage_chunk(Chunk chunk) {
  [[unroll]] for (uint q = 0; q < LOADED_QUADS; ++q) STAGED(lane(), q * SUBGROUP_SIZE) = chunk.quads[q];
  wait_for_lanes();
}

Chunk unstage_chunk() {
  Chunk own;
  [[unroll]] for (uint q = 0; q < LOADED_QUADS; ++q) own.quads[q] = OWN_QUAD(LOADED_QUADS, q);
  wait_for_lanes();  // Values may be wider than the input, and then overwrite other lanes' quads.
  return own;
}

#define FOLDED_WORD(item, w) \
  STAGED(((item) * SLICES + my_slice()) * SLICE_WORDS / 4, (w) / 4)[((item) * SLICE_WORDS + (w)) % 4]

Slice folded_at(uint item) {
  uint words[SLICE_WORDS];
  [[unroll]] for (uint w = 0; w < SLICE_WORDS; ++w) words[w] = FOLDED_WORD(item, w);
  return from_words(words);
}

// The bit of that item of the chunk, for the owner that has it.
uint bit_of_item(uint item) { return mix(0, 1u << item % OWN_ITEMS, item / OWN_ITEMS == owner()); }

// Takes in the next item, which may begin a row. A sum can skip its addition for free, but a comparison cannot.
Running folded(Running running, Slice item, bool begins_row) {
  if (OP_MIN != 0 || OP_MAX != 0) return plus(choose(begins_row, running_from(no_slice()), running), item);
  Running longer = SCANBENCH_VALUES_COMMUTE != 0 ? plus(running, item) : running_from(join(value_of(running), item));
  return choose(begins_row, running_from(item), longer);
}

// These two fold a staged chunk: the total of each row that ends there takes the place of the row's last item. `ends` has
// a bit for each of the owner's items. The first goes through those, and returns the owner's tail.
Slice fold_items(uint ends) {
  Chunk own = unstage_chunk();
  Running running = running_from(item_in(own, 0));
  uvec4 quad;
  [[unroll]] for (uint i = 0; i < OWN_ITEMS; ++i) {
    if (i > 0) running = folded(running, item_in(own, i), (ends << 1 & 1u << i) != 0);
    Slice total = value_of(running);
    [[unroll]] for (uint w = 0; w < SLICE_WORDS; ++w) {
      uint word = i * SLICE_WORDS + w, items_of_quad = (2u << i) - (1u << word / 4 * 4 / SLICE_WORDS);
      quad[word % 4] = word_of(total, w);
      if (word % 4 == 3 && (ends & items_of_quad) != 0) OWN_QUAD(FOLDED_QUADS, word / 4) = quad;
    }
  }
  return choose(ends >> OWN_ITEMS - 1 != 0, no_slice(), value_of(running));
}

// An owner's first row may have begun before it. `tail` is that of what precedes the chunk, and becomes the chunk's.
void fold_owners(uint ends, Slice own_tail, inout Slice tail) {
  Slice before = scan_tails(own_tail, ends != 0, tail);
  uint first_end = owner() * OWN_ITEMS + max(findLSB(ends), 0);
  Slice total = join(before, folded_at(first_end));
  [[unroll]] for (uint w = 0; w < SLICE_WORDS; ++w) FOLDED_WORD(first_end, w) = word_of(total, w);
  wait_for_lanes();
}
