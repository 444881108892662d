// A tile's status is what it has published: NOTHING yet, the TOTAL of this tile alone, or a PREFIX. A PREFIX is the total of
// everything through this tile's end, and so is the prefix of the next tile.
//
// The value is split over relaxed atomic words, the parts. Each part has a tag, and a status counts only when all its tags
// agree. That needs no fence, keeps every bit of the value, and serves any width, with or without 64-bit atomics.
const uint NOTHING = 0, TOTAL = 1, PREFIX = 2;

struct TileStatus {
  uint kind;
  Element value;
};

// The epoch tells this scan's statuses from the last one's. See tile_state.glsl.
uint tag_of(uint epoch, uint kind) { return epoch << 2 | kind; }

// Unpacked, a part is a payload in x and a tag in y.
#if HAS_INT64_ATOMICS
#define PAYLOAD_BITS 32
#define PART(tile, p) MEMORY_STATE_LONG(status_offset(tile) / 8 + p)
#define Part uint64_t
Part pack_part(uvec2 part) { return packUint2x32(part); }
uvec2 unpack_part(Part part) { return unpackUint2x32(part); }
#else
#define PAYLOAD_BITS 16
#define PART(tile, p) MEMORY_STATE_WORD(status_offset(tile) / 4 + p)
#define Part uint
Part pack_part(uvec2 part) { return part.x & 0xFFFFu | part.y << 16; }
uvec2 unpack_part(Part part) { return uvec2(part & 0xFFFFu, part >> 16); }
#endif

const uint VALUE_WORDS = SCANBENCH_VALUE_BYTES / 4;
const uint PARTS_PER_WORD = 32 / PAYLOAD_BITS;
const uint PARTS = VALUE_WORDS * PARTS_PER_WORD;

#ifndef STATUS_STRIDE
#define STATUS_STRIDE STATE_BYTES_PER_TILE
#endif

uint status_offset(uint tile) { return STATE_BYTES + tile * STATUS_STRIDE; }

uint payload_of(Element value, uint p) {
  return bitfieldExtract(word_of(value, p / PARTS_PER_WORD), int(p % PARTS_PER_WORD * PAYLOAD_BITS), PAYLOAD_BITS);
}

uvec2 read_part(uint tile, uint p) { return unpack_part(atomicLoad(PART(tile, p), gl_ScopeDevice, 0, 0)); }

void write_word(uint tile, uint w, uint tag, uint word) {
  [[unroll]] for (uint p = 0; p < PARTS_PER_WORD; ++p) {
    Part part = pack_part(uvec2(word >> p * PAYLOAD_BITS, tag));
    atomicStore(PART(tile, w * PARTS_PER_WORD + p), part, gl_ScopeDevice, 0, 0);
  }
}

bool has_head(Element value) { return SCANBENCH_SEGMENTED != 0 && word_of(value, ELEMENT_WORDS - 1) != 0; }

// A segment's head flag travels as the kind: nothing before a head matters, just as nothing before a prefix does.
// The status that other tiles poll has `first_word` 0.
void write_status(uint tile, uint first_word, uint epoch, uint kind, Element value) {
  uint tag = tag_of(epoch, has_head(value) ? PREFIX : kind);
  [[unroll]] for (uint w = 0; w < VALUE_WORDS; ++w) write_word(tile, first_word + w, tag, word_of(value, w));
}

void publish(uint tile, uint epoch, uint kind, Element value) { write_status(tile, 0, epoch, kind, value); }

// A status of another epoch, or one that is being rewritten, is NOTHING.
TileStatus status_from(uvec2 parts[PARTS], uint epoch) {
  uint words[ELEMENT_WORDS];
  uint stale = parts[0].y >> 2 ^ epoch;
  [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) words[w] = 0;
  [[unroll]] for (uint p = 0; p < PARTS; ++p) {
    words[p / PARTS_PER_WORD] |= parts[p].x << (p % PARTS_PER_WORD * PAYLOAD_BITS);
    stale |= parts[p].y ^ parts[0].y;
  }
  uint kind = parts[0].y & 3;  // Apart, or the choice below becomes a branch.
#if SCANBENCH_SEGMENTED
  words[VALUE_WORDS] = uint(kind == PREFIX);
#endif
  return TileStatus(stale == 0 ? kind : NOTHING, from_words(words));
}

TileStatus read_status(uint tile, uint first_word, uint epoch) {
  uvec2 parts[PARTS];
  [[unroll]] for (uint p = 0; p < PARTS; ++p) parts[p] = read_part(tile, first_word * PARTS_PER_WORD + p);
  return status_from(parts, epoch);
}

// Two levels poll few statuses, and there a team's shuffles cost narrow elements more than they save.
const uint TEAM = WINDOWS != 0 && PARTS <= 4 ? 1 : min(PARTS % 4 == 0 ? 4 : 2 - PARTS % 2, SUBGROUP_SIZE);

// read_status for a whole subgroup, whose lanes each name a tile. A team of lanes reads its statuses together, a part
// each, so that neighbouring parts take one access. It then trades the parts by shuffles.
TileStatus read_statuses(uint tile, uint epoch) {
  uint teammate = lane() % TEAM;
  uvec2 parts[PARTS];
  [[unroll]] for (uint p = 0; p < PARTS; ++p) {
    uint named = TEAM == 1 ? tile : subgroupShuffle(tile, lane() - teammate + p % TEAM);
    parts[p] = read_part(named, p - p % TEAM + teammate);
  }
  [[unroll]] for (uint step = 0; step < LOG2(TEAM); ++step) {
    bvec2 is_upper = bvec2((lane() & 1u << step) != 0);
    [[unroll]] for (uint pair = 0; pair < PARTS / 2; ++pair) {
      uint low = pair + (pair >> step << step), high = low + (1u << step);
      uvec2 traded = subgroupShuffleXor(mix(parts[high], parts[low], is_upper), 1u << step);
      parts[low] = mix(parts[low], traded, is_upper);
      parts[high] = mix(traded, parts[high], is_upper);
    }
  }
  return status_from(parts, epoch);
}

TileStatus status_in_lane(TileStatus status, uint from_lane) {
  return TileStatus(subgroupShuffle(status.kind, from_lane), shuffle(status.value, from_lane));
}
