// How the fallback gets a late tile's total. With a separate output it just reads the tile.
#if !SCANBENCH_IN_PLACE
uint claim(uint tile, uint epoch, Element total) { return 0; }
bool was_watched(uint claimed, uint tile, uint epoch) { return false; }

Element reduce_late_tile(uint late, uint tile, uint epoch, out Tile held) {
  held = load_tile(late);
  return reduce_tile(held);
}
#else
// In place, the late tile's owner may overwrite it meanwhile. Plain accesses would then be a data race, and neither side
// may wait for the other. So after its status each tile has a claim word, which settles who was first, and a receipt.
//
//   The owner writes its total into the receipt, and then claims the tile.
//   A fallback marks the tile as watched before it reads it.
//
// If the claim was first, the fallback takes the receipt and leaves the tile alone, and the owner's stores are plain. If
// the mark was first, both sides use atomics, and the fallback may read outputs. But each side has a fence between the
// receipt and the tile, so a fallback that has read any output also finds the receipt, and takes that instead.
#define CLAIM_WORD(tile) MEMORY_STATE_WORD((status_offset(tile) + STATUS_BYTES) / 4)
const uint RECEIPT = VALUE_WORDS + 1;

shared bool may_read;  // The leader writes it, and the workgroup reads it.

// The claim word holds the tag of the last claim, and above that a mark for each epoch.
uint mark_of(uint epoch) { return 16u << epoch; }

// Gives the leader the claim word as it was. Nothing needs that until the look-back is over.
uint claim(uint tile, uint epoch, Element total) {
  uint claimed = 0;
  if (looks_back() && is_leader()) {
    write_status(tile, RECEIPT, epoch, TOTAL, total);
    claimed = atomicExchange(CLAIM_WORD(tile), tag_of(epoch, TOTAL));
  }
  return claimed;
}

// If so, the owner must take the fallback too: that has its fence, and stores with atomics.
bool was_watched(uint claimed, uint tile, uint epoch) {
  return either((claimed & mark_of(epoch)) != 0, both(is_withheld(tile), looks_back()));
}

// For the workgroup of `tile`. The lookout gets the total. If the late tile is its own, that stays in `held`.
Element reduce_late_tile(uint late, uint tile, uint epoch, out Tile held) {
  if (is_leader()) {
    may_read = late == tile || is_withheld(late) || atomicOr(CLAIM_WORD(late), mark_of(epoch)) % 16 != tag_of(epoch, TOTAL);
  }
  barrier();
  bool reads = may_read;
  held = load_tile(reads ? late : tile, ATOMICALLY);  // Always loading something keeps `held` from taking more registers.
  Element total = reduce_tile(held);

  // The whole workgroup runs the fence, because before version 3.2 Metal has no fence but a barrier.
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
  if (is_lookout()) {
    TileStatus receipt;  // That of a claimed tile has been written, so the loop waits for memory and not for the owner.
    do receipt = status_in_lane(read_status(late, RECEIPT, epoch), 0);
    while (both(!reads, receipt.kind == NOTHING));
    total = choose(receipt.kind == NOTHING, total, receipt.value);
  }
  return total;
}
#endif
