// Turns a count in a buffer into the counts and the dispatches of the scan's passes. One invocation does it all.
#version 460
#include "element.glsl"

layout(local_size_x = 1) in;

#if SCANBENCH_DESCRIPTORS
layout(binding = 0, std430) readonly buffer Count { uint at[]; } count_words;
#if SCANBENCH_HAS_INIT
layout(binding = 5, std430) readonly buffer Init { Element at[]; } init_elements;
#endif
layout(binding = 6, std430) writeonly buffer Total { Element at[]; } total_elements;
layout(binding = 7, std430) buffer Control { uint at[]; } control_words;
#else
#extension GL_EXT_buffer_reference : require
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = ELEMENT_ALIGNMENT) buffer Elements { Element at[]; };
#define count_words job.count
#define init_elements job.init
#define total_elements job.total
#define control_words job.control
#endif

layout(push_constant) uniform Job {
#if !SCANBENCH_DESCRIPTORS
  Words count;
  Elements total;
  Words control;
#if SCANBENCH_HAS_INIT
  Elements init;
#endif
#endif
  uint capacity;  // With 0, no count is read.
  uint count_index;
  uint total_index;
  uint tile;
  uint levels;       // That the capacity has.
  uint max_groups;   // In one dispatch.
  uint most_groups;  // In one pass.
} job;

// Words of the control block, and the bit of the status word.
const uint STATUS = 0, FIRST_LEVEL = 2, FIRST_DISPATCH = 128;
const uint COUNT_CLAMPED = 2;

uint divide_up(uint a, uint b) { return a / b + uint(a % b != 0); }

// Each list has as many dispatches as the capacity's longest pass.
void write_dispatches(uint list, uint tiles) {
  uint chunks = divide_up(divide_up(job.capacity, job.tile), job.max_groups);
  uint left = min(tiles, job.most_groups);
  for (uint chunk = 0; chunk < chunks; ++chunk) {
    uint groups = min(left, job.max_groups);
    uint word = FIRST_DISPATCH + 3 * (list * chunks + chunk);
    control_words.at[word] = groups;
    control_words.at[word + 1] = 1;
    control_words.at[word + 2] = 1;
    left -= groups;
  }
}

void main() {
  uint count = 0;
  if (job.capacity > 0) count = count_words.at[job.count_index];
  if (count > job.capacity) control_words.at[STATUS] |= COUNT_CLAMPED;
  count = min(count, job.capacity);
#if SCANBENCH_HAS_INIT
  if (count == 0) total_elements.at[job.total_index] = init_elements.at[0];
#else
  if (count == 0) total_elements.at[job.total_index] = identity();
#endif

  // A level either climbs, with the dispatches of its first list, or is the top, with those of its second.
  for (uint level = 0; level < job.levels; ++level) {
#if SINGLE_PASS
    bool climbs = false;
    uint tiles = divide_up(count, job.tile);
#else
#if RECURSIVE
    bool climbs = count > job.tile;
#else
    bool climbs = level == 0;
#endif
    uint tiles = climbs ? divide_up(count, job.tile) : min(count, 1);
#endif
    control_words.at[FIRST_LEVEL + 2 * level] = count;
    control_words.at[FIRST_LEVEL + 2 * level + 1] = tiles;
    write_dispatches(2 * level, climbs ? tiles : 0);
    write_dispatches(2 * level + 1, climbs ? 0 : tiles);
    count = climbs ? tiles : 0;
  }
}
