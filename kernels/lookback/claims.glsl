// In place, the owner of a late tile may overwrite it while a fallback reads it. Plain accesses would then be a data race,
// and neither side may wait for the other. So after its status each tile has a claim word, which settles who was first.
//
//   The owner writes its total where a fallback can find it, and then claims the tile.
//   A fallback marks the tile as watched before it reads it.
//
// If the claim was first, the fallback takes that total and leaves the tile alone, and the owner's stores are plain. If
// the mark was first, both sides use atomics, and the fallback may read outputs. But each side has a fence between the
// total and the tile, so a fallback that has read any output also finds the total, and takes that instead.
#if !SCANBENCH_IN_PLACE
uint claim_word(uint tile, uint epoch) { return 0; }
bool was_watched(uint claimed, uint tile, uint epoch) { return false; }
bool watch(uint late, uint tile, uint epoch) { return true; }
void fence() {}
#else
#define CLAIM_WORD(tile) MEMORY_STATE_WORD((status_offset(tile) + STATUS_BYTES) / 4)

// The claim word holds the tag of the last claim, and above that a mark for each epoch.
uint mark_of(uint epoch) { return 16u << epoch; }

// For the leader: the claim word as it was. Nothing needs that until the look-back is over.
uint claim_word(uint tile, uint epoch) { return atomicExchange(CLAIM_WORD(tile), tag_of(epoch, TOTAL)); }

// If so, the owner must take the fallback too: that has its fence, and stores with atomics.
bool was_watched(uint claimed, uint tile, uint epoch) {
  return either((claimed & mark_of(epoch)) != 0, both(is_withheld(tile), looks_back()));
}

shared bool may_read;  // The leader writes it, and the workgroup reads it.

// For the workgroup of `tile`: false if the late tile's owner has claimed it. It contains a barrier.
bool watch(uint late, uint tile, uint epoch) {
  if (is_leader()) {
    may_read = late == tile || is_withheld(late) || atomicOr(CLAIM_WORD(late), mark_of(epoch)) % 16 != tag_of(epoch, TOTAL);
  }
  barrier();
  return may_read;
}

// The whole workgroup runs it, because before version 3.2 Metal has no fence but a barrier.
void fence() { controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease); }
#endif
