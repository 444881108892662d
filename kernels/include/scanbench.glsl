// The kernel contract, version 1: how a shader reaches its data. It needs WORKGROUP_SIZE and TILE.
// Indices count elements from the start of the array that the pass works on.
#ifndef SCANBENCH_GLSL
#define SCANBENCH_GLSL

#include "primitives/basics.glsl"

#ifndef STATE_BYTES
#define STATE_BYTES 0
#endif
#ifndef STATE_BYTES_PER_TILE
#define STATE_BYTES_PER_TILE 0
#endif

layout(local_size_x = WORKGROUP_SIZE) in;

// The host reads these from the SPIR-V to plan the passes. Setting them changes nothing.
layout(constant_id = 0) const uint declared_tile = uint(TILE);
layout(constant_id = 1) const uint declared_state_bytes = uint(STATE_BYTES);
layout(constant_id = 2) const uint declared_state_bytes_per_tile = uint(STATE_BYTES_PER_TILE);
#if SCANBENCH_LAYERED
layout(constant_id = 4) const bool declared_layer = true;
#endif
#ifdef SCANBENCH_MOST_WORKGROUPS
layout(constant_id = 2000) const uint declared_most_workgroups = uint(SCANBENCH_MOST_WORKGROUPS);
#endif

// The MEMORY_ macros are the only way in which the contract and its optional includes reach a buffer.
#if SCANBENCH_DESCRIPTORS
#include "memory/descriptors.glsl"
#else
#include "memory/addresses.glsl"
#endif

#if SCANBENCH_EXPORT
#include "memory/exported_pass.glsl"
#else
layout(push_constant) uniform Pass {
#if !SCANBENCH_DESCRIPTORS
#if SCANBENCH_LAYERED  // Under other names, so that a shader which would go round the layer fails to compile.
  uvec2 stored_source;
  uvec2 stored_target;
#else
  uvec2 source;
  uvec2 target;
#endif
  uvec2 partial;
  uvec2 totals;
  uvec2 state;
  uvec2 carry_in;
  uvec2 carry_out;
  uvec2 status;
#endif
  uint count;  // Elements in the source: at most 2 GiB of them, so byte offsets fit in 31 bits.
  uint tiles;
  uint first_tile;
  uint has_carry;
#if SCANBENCH_REPEATS
  uint repeats;
#endif
#if SCANBENCH_LAYERED
#include "family/constants.glsl"
#endif
} pass;
#endif

uint workgroup_tile() { return pass.first_tile + gl_WorkGroupID.x; }

#if SCANBENCH_LAYERED
#include "family/layer.glsl"
#else
// Past the end, loads give the identity and stores do nothing.
Element load(uint index) {
  Element value = identity();
  if (index < pass.count) value = MEMORY_SOURCE(index);
  return value;
}

void store(uint index, Element value) {
#if !MODE_REDUCE
  if (index < pass.count) MEMORY_TARGET(index) = value;
#endif
}

// What the `up` pass stored at this index; in `up` and `top`, what this invocation stored there.
Element load_partial(uint index) {
  Element value = identity();
#if !MODE_REDUCE
  if (index < pass.count) value = MEMORY_PARTIAL(index);
#endif
  return value;
}
#endif

// Everything before this array, which may be one piece of a longer one. The `up` pass scans tiles on their own.
Element carry_in() {
  Element value = identity();
#if !PASS_UP && SCANBENCH_PAIRS
  if (pass.has_carry != 0) value.value = MEMORY_CARRY_IN.value;
#elif !PASS_UP
  if (pass.has_carry != 0) value = MEMORY_CARRY_IN;
#endif
  return value;
}

// For one invocation of each tile. In `up`: the tile's total. In `top`: all up to the tile's end, with the carry.
void store_total(uint tile, Element total) {
#if PASS_UP
  MEMORY_TOTALS(tile) = total;
#elif PASS_TOP
  if (tile == pass.tiles - 1) MEMORY_CARRY_OUT = total;
#if MODE_REDUCE && SCANBENCH_IS_NARROW
  if (tile == pass.tiles - 1) MEMORY_OUTPUT_HALF(0) = uint16_t(narrow(total));
#endif
#endif
}

// For `down`: everything before the tile. The totals were scanned in the case's own mode.
Element tile_prefix(uint tile) {
#if MODE_EXCLUSIVE
  return MEMORY_TOTALS(tile);
#else
  Element scanned = MEMORY_TOTALS(max(tile, 1) - 1);
  return choose(tile == 0, carry_in(), scanned);
#endif
}

// A kernel that gives up a wait says so, and the case ends as `stalled`.
void report_stall() { atomicOr(MEMORY_STATUS(0), 1u); }
bool stall_reported() { return atomicOr(MEMORY_STATUS(0), 0u) != 0; }

#endif
