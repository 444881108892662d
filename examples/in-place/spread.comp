// Adds each block's scanned total to its elements, two at a time.
#version 450
layout(local_size_x_id = 0) in;

layout(set = 0, binding = 0) buffer Data { uvec2 data[]; };
layout(set = 1, binding = 0) readonly buffer Totals { uint totals[]; };

void main() { data[gl_GlobalInvocationID.x] += totals[gl_WorkGroupID.x]; }
