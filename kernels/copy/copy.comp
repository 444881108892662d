// COPY_VECTORS 16-byte vectors for each invocation, whatever the element type.
#version 460
#define WORKGROUP_SIZE (MAX_WORKGROUP_SIZE < 256 ? MAX_WORKGROUP_SIZE : 256)
#define TILE (COPY_VECTORS * WORKGROUP_SIZE * 16 / ELEMENT_BYTES)
#include "vector.glsl"

void main() {
  uint first = workgroup_tile() * COPY_VECTORS * WORKGROUP_SIZE + gl_LocalInvocationIndex;
  uint words = pass.count * ELEMENT_WORDS;
  if (4 * (first + (COPY_VECTORS - 1) * WORKGROUP_SIZE) + 4 <= words) {
    uvec4 quads[COPY_VECTORS];
    [[unroll]] for (uint i = 0; i < COPY_VECTORS; ++i) quads[i] = Quads(pass.source).at[first + i * WORKGROUP_SIZE];
    [[unroll]] for (uint i = 0; i < COPY_VECTORS; ++i) Quads(pass.target).at[first + i * WORKGROUP_SIZE] = quads[i];
  } else {
    [[unroll]] for (uint i = 0; i < 4 * COPY_VECTORS; ++i) {
      uint word = 4 * (first + i / 4 * WORKGROUP_SIZE) + i % 4;
      if (word < words) Words(pass.target).at[word] = Words(pass.source).at[word];
    }
  }
}
