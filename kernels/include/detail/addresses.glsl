// Buffers are reached through device addresses in the push constants. An address is a pair of words, because 64-bit
// integers are optional.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(buffer_reference, std430, buffer_reference_align = ELEMENT_ALIGNMENT) buffer Elements { Element at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Quads { uvec4 at[]; };
#ifdef STATE_HAS_LONGS
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Longs { uint64_t at[]; };
#endif
#if SCANBENCH_CONVERTS
layout(buffer_reference, std430, buffer_reference_align = 8) buffer WordPairs { uvec2 at[]; };
#endif
#if SCANBENCH_OUTPUT_BYTES == 2
#extension GL_EXT_shader_16bit_storage : require
layout(buffer_reference, std430, buffer_reference_align = 2) buffer Halves { uint16_t at[]; };
#endif

uvec2 advance(uvec2 address, uint bytes) {
  uint overflow;
  uint low = uaddCarry(address.x, bytes, overflow);
  return uvec2(low, address.y + overflow);
}

#define MEMORY_SOURCE(index) Elements(pass.source).at[index]
#define MEMORY_TARGET(index) Elements(pass.target).at[index]
#define MEMORY_PARTIAL(index) Elements(pass.partial).at[index]
#define MEMORY_TOTALS(index) Elements(pass.totals).at[index]
#define MEMORY_CARRY_IN Elements(pass.carry_in).at[0]
#define MEMORY_CARRY_OUT Elements(pass.carry_out).at[0]
#define MEMORY_INIT Elements(pass.init).at[0]
#define MEMORY_STATUS(index) Words(pass.status).at[index]
#define MEMORY_STATE_WORD(index) Words(pass.state).at[index]
#define MEMORY_STATE_LONG(index) Longs(pass.state).at[index]
#define MEMORY_KEYS_WORD(index) Words(pass.marks).at[index]
#define MEMORY_KEYS_QUAD(index) Quads(pass.marks).at[index]
#define MEMORY_BESIDE_WORD(index) Words(pass.beside).at[index]

// A place is a position in an array. A constant offset from it becomes part of the instruction.
#define MemoryPlace uvec2
#define MEMORY_PLACE(array, bytes) advance(pass.array, bytes)
#define MEMORY_START(array) pass.array
#define MEMORY_SOURCE_WORD(place, offset) Words(place).at[offset]
#define MEMORY_SOURCE_PAIR(place, offset) WordPairs(place).at[offset]
#define MEMORY_SOURCE_QUAD(place, offset) Quads(place).at[offset]
#define MEMORY_TARGET_HALF(place, offset) Halves(place).at[offset]
#define MEMORY_TARGET_WORD(place, offset) Words(place).at[offset]
#define MEMORY_TARGET_QUAD(place, offset) Quads(place).at[offset]
#define MEMORY_PARTIAL_QUAD(place, offset) Quads(place).at[offset]

// The starts of the source and the target, with the adapter too; and a place in either. Only in reverse may the
// index be negative.
#if SCANBENCH_ADAPTED
#define MEMORY_INPUT pass.stored_source
#define MEMORY_OUTPUT pass.stored_target
#else
#define MEMORY_INPUT pass.source
#define MEMORY_OUTPUT pass.target
#endif
#define MEMORY_PLACE_IN(start, index, bytes_each) (advance(start, (index) * (bytes_each)) - uvec2(0, SCANBENCH_REVERSE != 0 && (index) < 0))
