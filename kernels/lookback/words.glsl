// The scan of a tile held in columns. Each word of the element has a look-back of its own, in one lane of subgroup 0,
// so a post is read in one coalesced access. The operators are exact and commute, and any order of totals will do.
//
// It does not run in place. That takes a fence in the fallback's loop, which old lavapipe mistakes for a barrier.
#include "board.glsl"
#include "take.glsl"

const uint REACH = 8;  // The tiles in one poll.

shared uint words_before[ELEMENT_WORDS], words_through[ELEMENT_WORDS];

uint combine_words(uint left, uint right) { return APPLY(left, right); }

// Here a post is one word in x, and its tag in y.
bool is_kind(uvec2 seen, uint kind) { return seen.y == tag_of(epoch, kind); }

uvec2 read_word(uint tile, uint w) {
  uvec2 seen = read_part(tile, w * PARTS_PER_WORD);
#if PAYLOAD_BITS == 16
  uvec2 upper = read_part(tile, w * PARTS_PER_WORD + 1);
  seen = uvec2(seen.x | upper.x << 16, upper.y == seen.y ? seen.y : NOTHING);
#endif
  return seen;
}

uvec2 poll_word(uint tile, uint w) {
  uvec2 seen = read_word(tile, w);
#if WITHHOLD > 0
  seen.y = is_withheld(tile) ? NOTHING : seen.y;
#endif
  return seen;
}

uint carry_word(uint tile, uint w) { return tile == 0 ? word_of(carry_in(), w) : NEUTRAL.x; }

// The fallback: what a late tile would post first.
uvec2 work_alone(uint tile, uint w) {
  uint total = carry_word(tile, w);
  [[dont_unroll]] for (uint first = tile * TILE; first < tile * TILE + TILE; first += ROWS) {
    MemoryPlace place = MEMORY_PLACE(source, (first * 4 + w / 4) * 16);
    [[unroll]] for (uint r = 0; r < ROWS; ++r) total = combine_words(total, MEMORY_SOURCE_QUAD(place, r * 4)[w % 4]);
  }
  return uvec2(total, tag_of(epoch, tile == 0 ? PREFIX : TOTAL));
}

// Walks back until it meets a prefix. Tile 0 never posts a bare total, so every walk ends there at the latest.
// The fallback comes before the poll, or the two would need their registers at once.
uint look_back(uint tile, uint w) {
  uint prefix = carry_word(tile, w);
  [[dont_unroll]] for (uint polls = 0; tile > 0; ++polls) {
    if (polls >= POLLS) {
      uvec2 nearest = poll_word(tile - 1, w);
      if (!is_kind(nearest, TOTAL) && !is_kind(nearest, PREFIX)) nearest = work_alone(tile - 1, w);
      prefix = combine_words(nearest.x, prefix);
      tile = is_kind(nearest, PREFIX) ? 0 : tile - 1;
    }
    uvec2 seen[REACH];
    [[unroll]] for (uint i = 0; i < REACH; ++i) seen[i] = poll_word(tile - min(tile, 1 + i), w);
    bool goes_on = tile > 0;
    [[unroll]] for (uint i = 0; i < REACH; ++i) {
      bool ends = both(goes_on, is_kind(seen[i], PREFIX));
      goes_on = both(goes_on, is_kind(seen[i], TOTAL));
      uint longer = combine_words(seen[i].x, prefix), left = tile - uint(goes_on);
      prefix = either(goes_on, ends) ? longer : prefix;
      tile = ends ? 0 : left;
    }
  }
  return prefix;
}

void join_word(uint tile, uint w) {
  uint total = NEUTRAL.x;
  [[unroll]] for (uint run = 0; run < RUNS; ++run) total = combine_words(total, run_totals[run][w / 4][w % 4]);
  if (tile > 0) write_word(tile, w, tag_of(epoch, TOTAL), total);
  uint before = look_back(tile, w), through = combine_words(before, total);
  if (uses_board()) write_word(tile, w, tag_of(epoch, PREFIX), through);
  words_before[w] = before;
  words_through[w] = through;
}

void main() {
  uint tile = take_tile();
  reduce_columns(tile);
  learn_epoch();
  if (checks_in && invocation() == 0) check_in(tile);

  if (gl_SubgroupID == 0) {
    for (uint w = lane(); w < ELEMENT_WORDS; w += SUBGROUP_SIZE) join_word(tile, w);
    if (uses_board() && tile == 0 && lane() == 0) swap_last_tiles();
#if LOOKOUT
    forget_rows();
#endif
  }
  scan_columns();
  barrier();

  uvec4 prefix;
  [[unroll]] for (uint w = 0; w < 4; ++w) prefix[w] = words_before[4 * column() + w];
  store_columns(tile, prefix);
  if (uses_board() && tile == 0) wipe_unused_posts();
  if (invocation() == 0 && tile == pass.tiles - 1) store_total(tile, from_words(words_through));
}
