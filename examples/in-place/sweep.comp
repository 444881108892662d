// Blelloch's two sweeps over each block, in place. There are no bounds checks: the host pads to whole blocks.
#version 450
layout(local_size_x_id = 0) in;
const uint BLOCK = 2 * gl_WorkGroupSize.x;

layout(set = 0, binding = 0) buffer Data { uint data[]; };
layout(set = 1, binding = 0) writeonly buffer Totals { uint totals[]; };

shared uint tree[BLOCK];

void main() {
  uint id = gl_LocalInvocationID.x;
  uint first = gl_WorkGroupID.x * BLOCK;
  tree[2 * id] = data[first + 2 * id];
  tree[2 * id + 1] = data[first + 2 * id + 1];

  for (uint stride = 1; stride < BLOCK; stride *= 2) {
    barrier();
    uint right = (2 * id + 2) * stride - 1;
    if (right < BLOCK) tree[right] += tree[right - stride];
  }
  if (id == 0) {
    totals[gl_WorkGroupID.x] = tree[BLOCK - 1];
    tree[BLOCK - 1] = 0;
  }
  for (uint stride = BLOCK / 2; stride > 0; stride /= 2) {
    barrier();
    uint right = (2 * id + 2) * stride - 1;
    if (right < BLOCK) {
      uint left = tree[right - stride];
      tree[right - stride] = tree[right];
      tree[right] += left;
    }
  }
  barrier();

  data[first + 2 * id] = tree[2 * id];
  data[first + 2 * id + 1] = tree[2 * id + 1];
}
