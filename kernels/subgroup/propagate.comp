#version 460
#include "config.glsl"
#include "propagate.glsl"

void main() { propagate(workgroup_tile()); }
