// One pass: Brent and Kung's network scans a tile in shared memory, and the running total is handed from tile to tile,
// as in StreamScan (Yan, Long and Zhang). The chain sets the speed, so wide elements suit it best. Traffic: 2n.
#version 460
#define TILE (2 * WORKGROUP_SIZE)
#include "chain.glsl"
#include "network.glsl"

shared Element slots[TILE];
Element scratch_get(uint slot) { return slots[slot]; }
void scratch_set(uint slot, Element value) { slots[slot] = value; }

// Invocation 0 writes these, and the workgroup reads them.
shared Element shared_carry;
shared uint shared_tile;

void main() {
  uint id = gl_LocalInvocationIndex;

  // Tiles are drawn in the order in which workgroups start, so a tile's predecessor is always running or done.
  if (id == 0) shared_tile = pass.tiles == 1 ? 0 : draw_tile();
  barrier();
  uint tile = shared_tile;
  uint first = tile * TILE + id;
  Element items[2] = {load(first), load(first + WORKGROUP_SIZE)};
  Element own_total = brent_kung_scan(items);

  // The chain. Only invocation 0 has the true carry.
  Element carry = tile == 0 ? carry_in() : receive(tile - 1);
  Element total = combine(carry, own_total);
  if (tile + 1 < pass.tiles) send(tile, total);
  if (id == 0) {
    store_total(tile, total);
    shared_carry = carry;
  }
  barrier();

  [[unroll]] for (uint i = 0; i < 2; ++i) store(first + i * WORKGROUP_SIZE, combine(shared_carry, items[i]));
}
