// Pass 1 of 3: each workgroup scans its block of the input, and stores the block's sum.
#version 450
#ifndef GROUP
#define GROUP 256
#endif
layout(local_size_x = GROUP) in;

layout(binding = 0) readonly buffer Input { uint values[]; };
layout(binding = 1) writeonly buffer Output { uint offsets[]; };
layout(binding = 2) writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Push { uint count; };

shared uint partial[GROUP];

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint id = gl_LocalInvocationID.x;
  uint value = i < count ? values[i] : 0;
  uint sum = value;
  for (uint step = 1; step < GROUP; step *= 2) {
    partial[id] = sum;
    barrier();
    if (id >= step) sum += partial[id - step];
    barrier();
  }
  if (i < count) offsets[i] = sum - value;
  if (id == GROUP - 1) sums[gl_WorkGroupID.x] = sum;
}
