// The kernel contract, version 1: how a shader reaches its data. Define WORKGROUP_SIZE and TILE, then include this.
// Indices count elements from the start of the array that the pass works on.
#ifndef SCANBENCH_GLSL
#define SCANBENCH_GLSL

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require

#include "element.glsl"

#ifndef STATE_BYTES
#define STATE_BYTES 0
#endif
#ifndef STATE_BYTES_PER_TILE
#define STATE_BYTES_PER_TILE 0
#endif

// Of a power of two up to 1024, as a constant.
#define LOG2(x) (uint(x > 1) + uint(x > 2) + uint(x > 4) + uint(x > 8) + uint(x > 16) + uint(x > 32) + uint(x > 64) + \
                 uint(x > 128) + uint(x > 256) + uint(x > 512))

layout(local_size_x = WORKGROUP_SIZE) in;

// The host reads these from the SPIR-V to plan the passes.
layout(constant_id = 0) const uint declared_tile = uint(TILE);
layout(constant_id = 1) const uint declared_state_bytes = uint(STATE_BYTES);
layout(constant_id = 2) const uint declared_state_bytes_per_tile = uint(STATE_BYTES_PER_TILE);

// Addresses are pairs of words, because 64-bit integers are optional.
layout(push_constant) uniform Pass {
  uvec2 source;
  uvec2 target;
  uvec2 partial;
  uvec2 totals;
  uvec2 state;
  uvec2 carry_in;
  uvec2 carry_out;
  uvec2 status;
  uint count;  // Elements in the source: at most 2 GiB of them, so byte offsets fit in 31 bits.
  uint tiles;
  uint first_tile;
  uint has_carry;
} pass;

layout(buffer_reference, std430, buffer_reference_align = ELEMENT_ALIGNMENT) buffer Elements { Element at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };

uvec2 advance(uvec2 address, uint bytes) {
  uint overflow;
  uint low = uaddCarry(address.x, bytes, overflow);
  return uvec2(low, address.y + overflow);
}

uint workgroup_tile() { return pass.first_tile + gl_WorkGroupID.x; }

// Past the end, loads give the identity and stores do nothing.
Element load(uint index) {
  Element value = identity();
  if (index < pass.count) value = Elements(pass.source).at[index];
  return value;
}

void store(uint index, Element value) {
  if (MODE_REDUCE == 0 && index < pass.count) Elements(pass.target).at[index] = value;
}

// What the `up` pass stored at this index; in `up` and `top`, what this invocation stored there.
Element load_partial(uint index) {
  Element value = identity();
  if (MODE_REDUCE == 0 && index < pass.count) value = Elements(pass.partial).at[index];
  return value;
}

// Everything before this array, which may be one piece of a longer one. The `up` pass scans tiles on their own.
Element carry_in() {
  Element value = identity();
  if (PASS_UP == 0 && pass.has_carry != 0) value = Elements(pass.carry_in).at[0];
  return value;
}

// For one invocation of each tile. In `up`: the tile's total. In `top`: everything up to the tile's end, with the carry.
void store_total(uint tile, Element total) {
  if (PASS_UP != 0) Elements(pass.totals).at[tile] = total;
  if (PASS_TOP != 0 && tile == pass.tiles - 1) Elements(pass.carry_out).at[0] = total;
}

// For `down`: everything before the tile. The totals were scanned in the case's own mode.
Element tile_prefix(uint tile) {
  Element scanned = Elements(pass.totals).at[MODE_EXCLUSIVE != 0 ? tile : max(tile, 1) - 1];
  return choose(MODE_INCLUSIVE != 0 && tile == 0, carry_in(), scanned);
}

// A kernel that gives up a wait says so, and the case ends as `stalled`.
void report_stall() { atomicOr(Words(pass.status).at[0], 1u); }
bool stall_reported() { return atomicOr(Words(pass.status).at[0], 0u) != 0; }

#endif
