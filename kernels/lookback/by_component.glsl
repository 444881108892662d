// The scan of u32x16. Each of the 16 components has a look-back of its own, in one lane of the lookout, so a status is
// read in one coalesced access. The operators are exact and commute, and any order of totals will do.
//
// It does not run in place. That takes a fence in the fallback, which here runs in single lanes.
#include "columns.glsl"     // Loader and storer: load_columns, reduce_columns, scan_columns, store_columns.
#include "status.glsl"      // write_word, read_part
#include "short_rows.glsl"  // looks_back
#include "tile_state.glsl"  // take_ticket, epoch_of, check_in, swap_last_tiles, wipe_unused_statuses

// The lookout writes both. The workgroup reads the first, and the leader the second.
shared uint words_before[ELEMENT_WORDS], words_through[ELEMENT_WORDS];

uint combine_words(uint left, uint right) { return APPLY(left, right); }

void join_component(uint tile, uint epoch, uint w);
uint look_back(uint tile, uint epoch, uint w);

void main() {
  // Load, and reduce each run.
  Ticket ticket = take_ticket();
  uint tile = ticket.tile;
  Columns held = load_columns(tile);
  reduce_columns(held);
  uint epoch = epoch_of(ticket);
  check_in(ticket);

  // Look back, while the other subgroups scan.
  if (is_lookout()) {
    for (uint w = lane(); w < ELEMENT_WORDS; w += SUBGROUP_SIZE) join_component(tile, epoch, w);
    if (looks_back() && tile == 0 && lane() == 0) swap_last_tiles();
    if (LOOKOUT != 0) held = empty_columns();  // So that the look-back may use those registers.
  }
  scan_columns(held);
  barrier();

  // Store.
  uvec4 prefix;
  [[unroll]] for (uint w = 0; w < 4; ++w) prefix[w] = words_before[4 * column() + w];
  store_columns(tile, held, prefix);
  if (looks_back() && tile == 0) wipe_unused_statuses(epoch);
  if (is_leader() && tile == pass.tiles - 1) store_total(tile, from_words(words_through));
}

// Publishes the total of component w, looks back, and publishes its prefix.
void join_component(uint tile, uint epoch, uint w) {
  uint total = NEUTRAL.x;
  [[unroll]] for (uint run = 0; run < RUNS; ++run) total = combine_words(total, run_totals[run][w / 4][w % 4]);
  if (tile > 0) write_word(tile, w, tag_of(epoch, TOTAL), total);
  uint before = look_back(tile, epoch, w), through = combine_words(before, total);
  if (looks_back()) write_word(tile, w, tag_of(epoch, PREFIX), through);
  words_before[w] = before;
  words_through[w] = through;
}

// The status of one component is its word in x, and its tag in y.
bool is_kind(uvec2 seen, uint epoch, uint kind) { return seen.y == tag_of(epoch, kind); }

uvec2 poll_word(uint tile, uint w) {
  uvec2 seen = read_part(tile, w * PARTS_PER_WORD);
  if (PARTS_PER_WORD == 2) {
    uvec2 upper = read_part(tile, w * PARTS_PER_WORD + 1);
    seen = uvec2(seen.x | upper.x << 16, upper.y == seen.y ? seen.y : NOTHING);
  }
  if (WITHHOLD > 0) seen.y = is_withheld(tile) ? NOTHING : seen.y;
  return seen;
}

uint carry_word(uint tile, uint w) { return tile == 0 ? word_of(carry_in(), w) : NEUTRAL.x; }

// The fallback: what a late tile would publish first.
uvec2 fall_back(uint tile, uint epoch, uint w) {
  uint total = carry_word(tile, w);
  [[dont_unroll]] for (uint first = tile * TILE; first < tile * TILE + TILE; first += ROWS) {
    MemoryPlace place = MEMORY_PLACE(source, (first * 4 + w / 4) * 16);
    [[unroll]] for (uint i = 0; i < ROWS; ++i) total = combine_words(total, MEMORY_SOURCE_QUAD(place, i * 4)[w % 4]);
  }
  return uvec2(total, tag_of(epoch, tile == 0 ? PREFIX : TOTAL));
}

// Walks back until it meets a prefix. Tile 0 never publishes a bare total, so every walk ends there at the latest.
// The fallback comes before the poll, or the two would need their registers at once.
uint look_back(uint tile, uint epoch, uint w) {
  const uint REACH = 8;  // The tiles in one poll.
  uint prefix = carry_word(tile, w);
  [[dont_unroll]] for (uint polls = 0; tile > 0; ++polls) {
    if (polls >= POLLS) {
      uvec2 nearest = poll_word(tile - 1, w);
      if (!is_kind(nearest, epoch, TOTAL) && !is_kind(nearest, epoch, PREFIX)) nearest = fall_back(tile - 1, epoch, w);
      prefix = combine_words(nearest.x, prefix);
      tile = is_kind(nearest, epoch, PREFIX) ? 0 : tile - 1;
    }
    uvec2 seen[REACH];
    [[unroll]] for (uint i = 0; i < REACH; ++i) seen[i] = poll_word(tile - min(tile, 1 + i), w);
    bool goes_on = tile > 0;
    [[unroll]] for (uint i = 0; i < REACH; ++i) {
      bool ends = both(goes_on, is_kind(seen[i], epoch, PREFIX));
      goes_on = both(goes_on, is_kind(seen[i], epoch, TOTAL));
      uint longer = combine_words(seen[i].x, prefix), left = tile - uint(goes_on);
      prefix = either(goes_on, ends) ? longer : prefix;
      tile = ends ? 0 : left;
    }
  }
  return prefix;
}
