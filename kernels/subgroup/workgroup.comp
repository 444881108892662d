// The workgroup scan alone, with its data in registers, for --scope workgroup.
#version 460
#include "levels.glsl"
#include "repeats.glsl"
#include "scratch.glsl"

Items inputs[VIRTUAL_SHARE], outputs[VIRTUAL_SHARE];
Element tile_total;

Items data_get(uint first, uint share, bool scanned) {
  Items items = outputs[share];
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    if (!scanned) items.item[i] = again(inputs[share].item[i], MODE_REDUCE != 0 ? tile_total : items.item[i]);
  }
  return items;
}

void data_set(uint first, uint share, Items items) { outputs[share] = items; }

void main() {
  uint first = workgroup_tile() * TILE;
  [[unroll]] for (uint share = 0; share < VIRTUAL_SHARE; ++share) {
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) inputs[share].item[i] = load(first + virtual_id(share) * ITEMS + i);
    outputs[share] = inputs[share];
  }
  tile_total = identity();
  FOR_EACH_REPEAT {
    tile_total = scan_workgroup(first, identity());
    if (LEVELS > 1) barrier();
  }
  [[unroll]] for (uint share = 0; share < VIRTUAL_SHARE; ++share) {
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) store(first + virtual_id(share) * ITEMS + i, outputs[share].item[i]);
  }
  if (invocation() == WORKGROUP_SIZE - 1) store_total(workgroup_tile(), tile_total);
}
