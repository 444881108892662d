// A tile's loads and stores, 16 bytes at a time. Only a scan in place has a use for `atomically`.
#if SCANBENCH_IN_PLACE
#extension GL_KHR_memory_scope_semantics : require

// Atomics are ordered with each other only through one descriptor, so stores go through the source's too.
#define ATOMIC_WORD(place, offset, w) MEMORY_SOURCE_QUAD(place, offset)[w]

uvec4 read_quad(MemoryPlace place, uint offset, bool atomically) {
  uvec4 quad;
  if (atomically) {
    [[unroll]] for (uint w = 0; w < 4; ++w) quad[w] = atomicLoad(ATOMIC_WORD(place, offset, w), gl_ScopeDevice, 0, 0);
  } else {
    quad = MEMORY_SOURCE_QUAD(place, offset);
  }
  return quad;
}

void write_quad(MemoryPlace place, uint offset, uvec4 quad, bool atomically) {
  if (atomically) {
    [[unroll]] for (uint w = 0; w < 4; ++w) atomicStore(ATOMIC_WORD(place, offset, w), quad[w], gl_ScopeDevice, 0, 0);
  } else {
    MEMORY_TARGET_QUAD(place, offset) = quad;
  }
}

// Atomically writes only the first `bytes` of a quad. The bits that it flips do not include the others.
void write_cut_quad(MemoryPlace place, uint offset, uvec4 quad, uint bytes) {
  uvec4 flips = read_quad(place, offset, true) ^ quad;
  [[unroll]] for (uint w = 0; w < 4; ++w) {
    if (4 * w < bytes) {
      atomicXor(ATOMIC_WORD(place, offset, w), bitfieldExtract(flips[w], 0, 8 * int(min(bytes - 4 * w, 4))));
    }
  }
}
#else
#define read_quad(place, offset, atomically) MEMORY_SOURCE_QUAD(place, offset)
#define write_quad(place, offset, quad, atomically) MEMORY_TARGET_QUAD(place, offset) = quad
#define write_cut_quad(place, offset, quad, bytes)
#endif
