// One step of Hillis and Steele's scan over the whole array: each element takes in the one `distance` before it.
#version 450
layout(local_size_x = 256) in;

layout(binding = 0) uniform Step { uint count; uint distance; } step;
layout(binding = 1) readonly buffer Before { VALUE at[]; } before;
layout(binding = 2) writeonly buffer After { VALUE at[]; } after;

void main() {
  uint i = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * 256 + gl_GlobalInvocationID.x;
  if (i >= step.count) return;
  VALUE value = before.at[i];
  if (i >= step.distance) value += before.at[i - step.distance];
  after.at[i] = value;
}
