// One pass: Brent and Kung's network scans a tile in shared memory, and the running total is handed from tile to tile,
// as in StreamScan (Yan, Long and Zhang). The chain sets the speed, so wide elements suit it best. Traffic: 2n.
#version 460
#define TILE (2 * WORKGROUP_SIZE)
#include "chain.glsl"

#if (WORKGROUP_SIZE & (WORKGROUP_SIZE - 1)) != 0
#error WORKGROUP_SIZE must be a power of two
#endif

shared Element items[TILE];
shared Element shared_carry;
shared uint shared_tile;

void main() {
  uint id = gl_LocalInvocationIndex;

  // Tiles are drawn in the order in which workgroups start, so a tile's predecessor is always running or done.
  if (id == 0) shared_tile = pass.tiles == 1 ? 0 : draw_tile();
  barrier();
  uint tile = shared_tile;
  uint first = tile * TILE;
  items[id] = load(first + id);
  items[id + WORKGROUP_SIZE] = load(first + id + WORKGROUP_SIZE);

  // The reduction tree.
  [[unroll]] for (uint stride = 1; stride < TILE; stride *= 2) {
    barrier();
    uint right = (2 * id + 2) * stride - 1;
    if (right < TILE) items[right] = combine(items[right - stride], items[right]);
  }

  // The inverse tree fills the gaps.
  [[unroll]] for (uint parts = 4; parts <= TILE && MODE_REDUCE == 0; parts *= 2) {
    barrier();
    uint stride = TILE / parts;
    uint right = (2 * id + 3) * stride - 1;
    if (right < TILE) items[right] = combine(items[right - stride], items[right]);
  }
  barrier();

  // The chain.
  if (id == 0) {
    Element carry = tile == 0 ? carry_in() : receive(tile - 1);
    Element total = combine(carry, items[TILE - 1]);
    if (tile + 1 < pass.tiles) send(tile, total);
    store_total(tile, total);
    shared_carry = carry;
  }
  barrier();

  [[unroll]] for (uint half_start = 0; half_start < TILE; half_start += WORKGROUP_SIZE) {
    uint slot = half_start + id;
    Element result = shared_carry;
    if (slot >= MODE_EXCLUSIVE) result = combine(result, items[slot - MODE_EXCLUSIVE]);
    store(first + slot, result);
  }
}
