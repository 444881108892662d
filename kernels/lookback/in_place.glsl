// How the fallback gets a late tile's total. With a separate output it just reads the tile.
#include "claims.glsl"

#if !SCANBENCH_IN_PLACE
uint claim(uint tile, uint epoch, Element total) { return 0; }

Element reduce_late_tile(uint late, uint tile, uint epoch, out Tile held) {
  held = load_tile(late);
  return reduce_tile(held);
}
#else
// The owner's total goes into a receipt, after the claim word. Its status will not do, since that may be a whole window's.
const uint RECEIPT = VALUE_WORDS + 1;

uint claim(uint tile, uint epoch, Element total) {
  uint claimed = 0;
  if (looks_back() && is_leader()) {
    write_status(tile, RECEIPT, epoch, TOTAL, total);
    claimed = claim_word(tile, epoch);
  }
  return claimed;
}

// For the workgroup of `tile`. The lookout gets the total. If the late tile is its own, that stays in `held`.
Element reduce_late_tile(uint late, uint tile, uint epoch, out Tile held) {
  bool reads = watch(late, tile, epoch);
  held = load_tile(reads ? late : tile, ATOMICALLY);  // Always loading something keeps `held` from taking more registers.
  Element total = reduce_tile(held);
  fence();
  if (is_lookout()) {
    TileStatus receipt;  // That of a claimed tile has been written, so the loop waits for memory and not for the owner.
    do receipt = status_in_lane(read_status(late, RECEIPT, epoch), 0);
    while (both(!reads, receipt.kind == NOTHING));
    total = choose(receipt.kind == NOTHING, total, receipt.value);
  }
  return total;
}
#endif
