// Pass 3 of 3: adds each block's offset to its elements.
#version 450
#ifndef GROUP
#define GROUP 256
#endif
layout(local_size_x = GROUP) in;

layout(binding = 0) buffer Output { uint offsets[]; };
layout(binding = 1) readonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Push { uint count; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < count) offsets[i] += sums[gl_WorkGroupID.x];
}
