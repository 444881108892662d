// Finds how many lanes a subgroup really has.
#version 460
#extension GL_KHR_shader_subgroup_basic : require
#include "harness.glsl"

void main() { atomicMax(job.result.at[0], gl_SubgroupInvocationID + 1); }
