// Blelloch's two sweeps over each tile, with one slot of padding in 32 (Harris, Sengupta and Owens).
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 512) in;

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Target { uint target[]; };
layout(binding = 2) writeonly buffer Totals { uint totals[]; };
layout(push_constant) uniform Push { uint count; };

#define TREE(i) tree[(i) + (i) / 32]
shared uint tree[1024 + 32];

void main() {
  uint id = gl_LocalInvocationIndex;
  uint first = gl_WorkGroupID.x * 1024;
  uint items[2];
  [[unroll]] for (uint i = 0; i < 2; ++i) {
    uint slot = i * 512 + id;
    items[i] = first + slot < count ? source[first + slot] : 0;
    TREE(slot) = items[i];
  }

  [[unroll]] for (uint stride = 1; stride < 1024; stride *= 2) {
    barrier();
    uint right = (2 * id + 2) * stride - 1;
    if (id < 512 / stride) TREE(right) += TREE(right - stride);
  }
  barrier();
  if (id == 0) {
    totals[gl_WorkGroupID.x] = TREE(1023);
    TREE(1023) = 0;
  }
  [[unroll]] for (uint nodes = 1; nodes < 1024; nodes *= 2) {
    uint stride = 512 / nodes;
    barrier();
    if (id < nodes) {
      uint right = (2 * id + 2) * stride - 1;
      uint left = TREE(right - stride);
      uint prefix = TREE(right);
      TREE(right - stride) = prefix;
      TREE(right) = prefix + left;
    }
  }
  barrier();

  [[unroll]] for (uint i = 0; i < 2; ++i) {
    uint slot = i * 512 + id;
    if (first + slot < count) target[first + slot] = TREE(slot) + items[i];
  }
}
