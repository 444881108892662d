// Pass 2 of 3: one workgroup turns the blocks' sums into their offsets. Each invocation takes a run of them.
#version 450
layout(local_size_x = 128) in;

layout(binding = 0) buffer Sums { uint sums[]; };
layout(push_constant) uniform Push { uint blocks; };

shared uint totals[128];

void main() {
  uint id = gl_LocalInvocationID.x;
  uint share = (blocks + 127) / 128;
  uint first = id * share;
  uint end = min(first + share, blocks);

  uint total = 0;
  for (uint i = first; i < end; ++i) total += sums[i];
  totals[id] = total;
  barrier();

  uint offset = 0;
  for (uint other = 0; other < id; ++other) offset += totals[other];
  for (uint i = first; i < end; ++i) {
    uint sum = sums[i];
    sums[i] = offset;
    offset += sum;
  }
}
