// One 16-byte vector for each invocation, whatever the element type.
#version 460
#define WORKGROUP_SIZE (MAX_WORKGROUP_SIZE < 256 ? MAX_WORKGROUP_SIZE : 256)
#define TILE (WORKGROUP_SIZE * 16 / ELEMENT_BYTES)
#include "vector.glsl"

void main() {
  uint quad = workgroup_tile() * WORKGROUP_SIZE + gl_LocalInvocationIndex;
  uint words = pass.count * ELEMENT_WORDS;
  if (4 * quad + 4 <= words) {
    Quads(pass.target).at[quad] = Quads(pass.source).at[quad];
  } else {
    for (uint word = 4 * quad; word < words; ++word) Words(pass.target).at[word] = Words(pass.source).at[word];
  }
}
