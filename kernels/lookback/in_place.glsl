// In place, a late tile's owner may overwrite the tile while another workgroup's fallback reads it. Plain accesses would
// then be a data race, and neither side may wait for the other. So each tile has a claim word, which settles who was first.
//
//   The owner publishes its last status, and then claims the tile.
//   A fallback marks the tile as watched before it reads it.
//
// If the claim was first, the fallback takes the status and leaves the tile alone. This is the usual case, and the owner's
// stores are plain. If the mark was first, both sides use atomics. The fallback may then read outputs. But it looks at the
// status again afterwards, and the two fences ensure that it finds one if it read any.
#if SCANBENCH_IN_PLACE
const uint WATCHED = 1u << 31;

shared bool is_watched;  // The leader writes it, and the workgroup reads it.

// For the leader. A mark that is left from the last scan does no harm.
void claim(uint tile, uint epoch, bool looks_back) {
  is_watched = looks_back && (atomicExchange(CLAIM(tile), tag_of(epoch, PREFIX)) >= WATCHED || is_withheld(tile));
}

// For the lookout. False if the tile is claimed: its status is on its way then, and the next poll will do.
bool may_read(uint late, uint tile, uint epoch) {
  if (late == tile) return true;
  uint claimed_in = subgroupShuffle(atomicOr(CLAIM(late), WATCHED), 0) & ~WATCHED;
  return either(claimed_in != tag_of(epoch, PREFIX), is_withheld(late));
}

// The whole workgroup runs it, because before version 3.2 Metal has no fence but a barrier.
void fence() { controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease); }

// For the workgroup, after it has read a late tile. Unless this is NOTHING, what it read may have been output.
TileStatus status_after_reading(uint late, uint epoch) {
  fence();
  return status_in_lane(read_status(late, epoch), 0);
}

void store_own_tile(uint tile, Tile held, Element prefix) {
  if (is_watched) {
    fence();
    store_tile(tile, held, prefix, ATOMICALLY);
  } else {
    store_tile(tile, held, prefix);
  }
}
#else
void claim(uint tile, uint epoch, bool looks_back) {}
bool may_read(uint late, uint tile, uint epoch) { return true; }
TileStatus status_after_reading(uint late, uint epoch) { return TileStatus(NOTHING, identity()); }
void store_own_tile(uint tile, Tile held, Element prefix) { store_tile(tile, held, prefix); }
#endif
