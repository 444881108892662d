// Finds how many of job.count iterations a loop really makes.
#version 460
#include "harness.glsl"

void main() {
  if (gl_LocalInvocationIndex != 0) return;
  for (uint i = 0; i < job.count; ++i) atomicAdd(RESULT[0], 1);
}
