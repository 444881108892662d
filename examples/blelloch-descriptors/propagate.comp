// Adds everything before each tile to its elements.
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 512) in;

layout(binding = 0) buffer Target { uint target[]; };
layout(binding = 1) readonly buffer Totals { uint totals[]; };
layout(push_constant) uniform Push { uint count; };

void main() {
  uint tile = gl_WorkGroupID.x;
  uint prefix = tile > 0 ? totals[tile - 1] : 0;
  uint first = tile * 1024 + gl_LocalInvocationIndex;
  uint items[2];
  [[unroll]] for (uint i = 0; i < 2; ++i) items[i] = first + i * 512 < count ? target[first + i * 512] : 0;
  [[unroll]] for (uint i = 0; i < 2; ++i) {
    if (first + i * 512 < count) target[first + i * 512] = prefix + items[i];
  }
}
