// The statuses of a scan down columns, one for each column of each tile. The last band has none, because nothing looks
// back at it.
#define STATUS_COUNT ((pass.tiles - chains()) * status_columns())

bool looks_back() { return pass.bands > 1; }
bool has_statuses(uint tile) { return tile + chains() < pass.tiles; }
bool is_watcher() { return invocation() < status_columns(); }
bool is_prefix(Element total) { return word_of(total, SCANBENCH_VALUE_BYTES / 4) != 0; }

// The number of the watcher's status, so many bands above the tile.
uint band_statuses() { return chains() * status_columns(); }
uint status_above(uint tile, uint bands) { return tile * status_columns() + invocation() - bands * band_statuses(); }

// The statuses in one poll. A chain moves on by at most that many windows for each trip to memory, in which a large GPU
// starts some 30 tiles. So with few chains, a tile finds those above it still at work.
const uint REACH = PARTS <= 2 ? 8 : 4;

struct Poll { uvec2 parts[REACH][PARTS]; };

bool has_tag(uvec2 parts[PARTS], uint tag) {
  bool has = true;
  [[unroll]] for (uint p = 0; p < PARTS; ++p) has = all(bvec2(has, parts[p].y == tag));
  return has;
}

bool is_crowded() { return chains() < 64; }
uint window() { return chains() < 16 ? REACH : 1; }
uint window_start(uint band) { return band & -window(); }
bool ends_window(uint band) { return window_start(band + 1) == band + 1; }

// The lookout brings the tile's statuses into the cache, if others may poll them before they are published.
uint touch_statuses(uint tile) {
  uint tag = 0;
  if (all(bvec3(is_lookout(), is_crowded(), has_statuses(tile)))) {
    tag = read_part(tile * status_columns() + lane() * status_columns() / SUBGROUP_SIZE, 0).y;
  }
  return tag;
}

// Reads the watcher's status in the tile above, if that is likely to be done. Nothing waits for the result.
void glimpse_above(uint tile, out uvec2 parts[PARTS]) {
  bool reads = all(bvec3(is_watcher(), !is_crowded(), tile >= chains()));
  [[unroll]] for (uint p = 0; p < PARTS; ++p) {
    parts[p] = uvec2(0);
    if (reads) parts[p] = read_part(status_above(tile, 1), p);
  }
}

#if !SCANBENCH_IN_PLACE
void forget_marks() {}

void publish_column(uint tile, uint epoch, Element total) {
  if (has_statuses(tile)) publish(status_above(tile, 0), epoch, TOTAL, total);
}
#else
// In place, a fallback marks a late tile before it reads it, as in claims.glsl. The mark takes the place of part 0 of a
// status, unless that is the last that its owner will publish. The owner writes part 0 last, by an exchange. So either the
// owner finds the mark, or the whole status is on its way.
shared uint was_marked;  // The watchers write it, and the workgroup reads it.

Part mark_of(uint epoch) { return pack_part(uvec2(0xA55A, tag_of(epoch, NOTHING))); }

void forget_marks() { was_marked = 0; }

void publish_column(uint tile, uint epoch, Element total) {
  if (!has_statuses(tile)) return;
  uint status = status_above(tile, 0), tag = tag_of(epoch, is_prefix(total) ? PREFIX : TOTAL);
  [[unroll]] for (uint p = 1; p < PARTS; ++p) {
    atomicStore(PART(status, p), pack_part(uvec2(payload_of(total, p), tag)), gl_ScopeDevice, 0, 0);
  }
  if (atomicExchange(PART(status, 0), pack_part(uvec2(payload_of(total, 0), tag))) == mark_of(epoch)) atomicOr(was_marked, 1u);
}

// True if the owner is sure to find the mark.
bool mark_column(uint status, bool is_of_window, uint epoch) {
  uvec2 part = read_part(status, 0);
  if (part.y == tag_of(epoch, PREFIX) || part.y == tag_of(epoch, TOTAL) && !is_of_window) return false;
  Part found = atomicCompSwap(PART(status, 0), pack_part(part), mark_of(epoch));
  return found == pack_part(part) || found == mark_of(epoch);
}
#endif
