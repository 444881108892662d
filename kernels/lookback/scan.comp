// Merrill and Garland's decoupled look-back, with the fallback of Smith, Levien and Owens. Traffic: 2n.
//
// Each workgroup loads one tile and publishes its total. It then looks back at what earlier tiles have published, until it
// knows its prefix: the total of everything before it. It publishes the total through its own end, and stores the tile. If
// an earlier tile is late, the workgroup stops waiting and reduces that tile itself, so the scan needs no forward progress.
//
// Subgroup 0 does the looking back, and is called the lookout. Its first lane is the leader. Files that are not in this
// folder are in scanbench's kernels/include.
//
// kernel.json lists the parameters, and docs/kernels.md explains them. A tile is late if its status is still missing after
// POLLS polls. With LOOKOUT = 1 the lookout only looks back; with 0 it also holds a share of the tile.
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_ballot : require
#if HAS_INT64_ATOMICS
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#define STATE_HAS_LONGS
#endif

// Where this does not hold, the adapter presents columns as the rows of the transposed array.
#define DOWN_COLUMNS (SCANBENCH_HAS_COLUMNS && STRIP >= 32 && WORKGROUP_SIZE >= 32 && SCANBENCH_OUTPUT_BYTES <= 16)
#define ROW_TOTALS (SCANBENCH_SEGMENTED && !SCANBENCH_HAS_COLUMNS && SCANBENCH_ROW_TOTALS)

// The state is a cache line of counters, and then a status for each tile. A status takes twice the bytes of its value.
// Where tiles poll, each gets whole cache lines, or polling would delay the writes to its neighbours.
#define STATE_BYTES 128
#define STATUS_BYTES (2 * SCANBENCH_VALUE_BYTES)
#if ROW_TOTALS  // Each tile has a node, and the nodes above those are fewer.
#define STATUS_STRIDE (2 * STATUS_BYTES + 72)
#define STATE_BYTES_PER_TILE (2 * STATUS_STRIDE)
#elif MODE_REDUCE || DOWN_COLUMNS
#define CLAIM_BYTES 0
#define STATE_BYTES_PER_TILE STATUS_BYTES
#else
#define CLAIM_BYTES (SCANBENCH_IN_PLACE * (8 + STATUS_BYTES))  // See claims.glsl and in_place.glsl.
#define STATE_BYTES_PER_TILE ((STATUS_BYTES + CLAIM_BYTES + 4 * SCANBENCH_HAS_OFFSETS + 127) / 128 * 128)
#if SCANBENCH_HAS_OFFSETS  // The loader gets a tile's last word, to note where its offsets begin.
#define SCANBENCH_HINT_WORD(tile) MEMORY_STATE_WORD((STATE_BYTES + ((tile) + 1) * STATE_BYTES_PER_TILE) / 4 - 1)
#endif
#endif

// Each of these files is a whole algorithm, with its own main. Start with one_level.glsl.
#if MODE_REDUCE
#include "reduce.glsl"  // Only the total, which needs no look-back.
#elif ROW_TOTALS
#include "row_totals.glsl"  // Only the total of each row, which needs none either.
#elif DOWN_COLUMNS && WALK
#include "walk.glsl"  // For short scans down many columns.
#elif DOWN_COLUMNS
#include "down_columns.glsl"  // For any axis of a tensor but the last.
#elif COLUMNS && TYPE_U32X16
#include "by_component.glsl"  // For u32x16.
#elif WINDOWS
#include "two_levels.glsl"  // For short arrays and costly operators.
#else
#include "one_level.glsl"  // For long arrays.
#endif
