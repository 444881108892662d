// What the measuring shaders share: a buffer of 16-byte quads, a place for a result, and a bijective hash.
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = 128) in;

#if DESCRIPTORS
layout(binding = 0, std430) buffer Quads { uvec4 QUADS[]; };
layout(binding = 1, std430) buffer Result { uint RESULT[]; };
layout(binding = 2, std430) readonly buffer Source { uvec4 SOURCE[]; };
#else
#extension GL_EXT_buffer_reference : require
#define QUADS job.quads.at
#define RESULT job.result.at
#define SOURCE job.source.at
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Quads { uvec4 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };
#endif

layout(push_constant) uniform Job {
#if !DESCRIPTORS
  Quads quads;
  Words result;
  Quads source;
#endif
  uint count;
  uint reads_source;
  uint skip;
  uint source_skip;
  uint period;
} job;

// The finalizer of Appleby's MurmurHash3.
uvec4 scramble(uvec4 x) {
  x = (x ^ x >> 16) * 0x85EBCA6Bu;
  x = (x ^ x >> 13) * 0xC2B2AE35u;
  return x ^ x >> 16;
}

uint grid_size() { return gl_NumWorkGroups.x * gl_WorkGroupSize.x; }
