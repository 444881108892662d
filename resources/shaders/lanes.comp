// Finds how many lanes a subgroup really has.
#version 460
#extension GL_KHR_shader_subgroup_basic : require
#include "harness.glsl"

// job.count is 0. The claim is in the code because lavapipe's shader cache would serve what it compiled for another width.
void main() { RESULT[gl_LocalInvocationIndex] = gl_SubgroupInvocationID + 1 + job.count * CLAIMED; }
