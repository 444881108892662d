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
#define MEMORY_STATUS(index) Words(pass.status).at[index]
#define MEMORY_STATE_WORD(index) Words(pass.state).at[index]
#define MEMORY_STATE_LONG(index) Longs(pass.state).at[index]

// A place is where a run of quads begins in an array. A constant offset from it becomes part of the instruction.
#define MemoryPlace uvec2
#define MEMORY_PLACE(array, bytes) advance(pass.array, bytes)
#define MEMORY_START(array) pass.array
#define MEMORY_SOURCE_QUAD(place, offset) Quads(place).at[offset]
#define MEMORY_TARGET_QUAD(place, offset) Quads(place).at[offset]
#define MEMORY_PARTIAL_QUAD(place, offset) Quads(place).at[offset]

// The input and the output as they are stored, and what else the family's layer reads.
#if SCANBENCH_LAYERED
#define MEMORY_INPUT_WORD(index) Words(pass.stored_source).at[index]
#define MEMORY_INPUT_QUAD(index) Quads(pass.stored_source).at[index]
#define MEMORY_OUTPUT_WORD(index) Words(pass.stored_target).at[index]
#define MEMORY_OUTPUT_QUAD(index) Quads(pass.stored_target).at[index]
#define MEMORY_MARKS_WORD(index) Words(pass.marks).at[index]
#define MEMORY_MARKS_QUAD(index) Quads(pass.marks).at[index]
#define MEMORY_BESIDE_WORD(index) Words(pass.beside).at[index]
#define MEMORY_INIT Elements(pass.init).at[0]
#endif
#if SCANBENCH_STORED_BYTES == 2
layout(buffer_reference, std430, buffer_reference_align = 2) buffer Halves { uint16_t at[]; };
#if SCANBENCH_LAYERED
#define MEMORY_OUTPUT_HALF(index) Halves(pass.stored_target).at[index]
#else
#define MEMORY_OUTPUT_HALF(index) Halves(pass.target).at[index]
#endif
#endif

// The output in pieces, which are halves for a 2-byte type and else words, and the place of one.
#if SCANBENCH_STORED_BYTES == 2
#define MEMORY_OUTPUT_PLACE(piece) advance(pass.stored_target, (piece) * 2)
#define MEMORY_OUTPUT_PIECE(place, offset) Halves(place).at[offset]
#else
#define MEMORY_OUTPUT_PLACE(piece) advance(pass.stored_target, (piece) * 4)
#define MEMORY_OUTPUT_PIECE(place, offset) Words(place).at[offset]
#endif
