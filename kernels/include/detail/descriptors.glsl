// Buffers are reached through descriptors. Blocks that share a binding are views of the same buffer.
#extension GL_EXT_spirv_intrinsics : require

// Without this decoration a driver may assume that no two blocks overlap. But views do, the partial results often lie in
// the target, and in place the source is the target.
#define SCANBENCH_ALIASED spirv_decorate(20)
#if SCANBENCH_IN_PLACE
#define SCANBENCH_SOURCE_ACCESS SCANBENCH_ALIASED
#else
#define SCANBENCH_SOURCE_ACCESS readonly
#endif

layout(binding = 0, std430) SCANBENCH_SOURCE_ACCESS buffer Source { Element at[]; } source_elements;
layout(binding = 0, std430) SCANBENCH_SOURCE_ACCESS buffer SourceWords { uint at[]; } source_words;
layout(binding = 0, std430) SCANBENCH_SOURCE_ACCESS buffer SourceQuads { uvec4 at[]; } source_quads;
layout(binding = 1, std430) SCANBENCH_ALIASED writeonly buffer Target { Element at[]; } target_elements;
layout(binding = 1, std430) SCANBENCH_ALIASED writeonly buffer TargetWords { uint at[]; } target_words;
layout(binding = 1, std430) SCANBENCH_ALIASED writeonly buffer TargetQuads { uvec4 at[]; } target_quads;
layout(binding = 2, std430) SCANBENCH_ALIASED buffer Partial { Element at[]; } partial_elements;
layout(binding = 2, std430) SCANBENCH_ALIASED buffer PartialQuads { uvec4 at[]; } partial_quads;
layout(binding = 3, std430) buffer Totals { Element at[]; } totals_elements;
layout(binding = 4, std430) SCANBENCH_ALIASED buffer State { uint at[]; } state_words;
layout(binding = 5, std430) readonly buffer CarryIn { Element at[]; } carry_in_elements;
layout(binding = 6, std430) writeonly buffer CarryOut { Element at[]; } carry_out_elements;
layout(binding = 7, std430) buffer Status { uint at[]; } status_words;
#ifdef STATE_HAS_LONGS
layout(binding = 4, std430) SCANBENCH_ALIASED buffer StateLongs { uint64_t at[]; } state_longs;
#endif
#if SCANBENCH_CONVERTS
layout(binding = 0, std430) readonly buffer SourcePairs { uvec2 at[]; } source_pairs;
#endif
#if SCANBENCH_OUTPUT_BYTES == 2
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 1, std430) SCANBENCH_ALIASED writeonly buffer TargetHalves { uint16_t at[]; } target_halves;
#endif

#if SCANBENCH_ADAPTED
layout(binding = 8, std430) readonly buffer Marks { uint at[]; } keys_words;
layout(binding = 8, std430) readonly buffer MarksQuads { uvec4 at[]; } keys_quads;
layout(binding = 9, std430) readonly buffer Beside { uint at[]; } beside_words;
layout(binding = 10, std430) readonly buffer Init { Element at[]; } init_elements;
#else  // A shader that would bypass the adapter lacks these, and fails to compile.
#define MEMORY_SOURCE(index) source_elements.at[index]
#define MEMORY_TARGET(index) target_elements.at[index]
#define MEMORY_PLACE(array, bytes) ((bytes) / 16)
#define MEMORY_START(array) 0u
#endif

#define MEMORY_PARTIAL(index) partial_elements.at[index]
#define MEMORY_TOTALS(index) totals_elements.at[index]
#define MEMORY_CARRY_IN carry_in_elements.at[0]
#if SCANBENCH_EXPORT
#define MEMORY_CARRY_OUT carry_out_elements.at[pass.total_index]
#else
#define MEMORY_CARRY_OUT carry_out_elements.at[0]
#endif
#define MEMORY_INIT init_elements.at[0]
#define MEMORY_STATUS(index) status_words.at[index]
#define MEMORY_STATE_WORD(index) state_words.at[index]
#define MEMORY_STATE_LONG(index) state_longs.at[index]
#define MEMORY_KEYS_WORD(index) keys_words.at[index]
#define MEMORY_KEYS_QUAD(index) keys_quads.at[index]
#define MEMORY_BESIDE_WORD(index) beside_words.at[index]

// A place is a position in an array: an index into the view that it is used with.
#define MemoryPlace uint
#define MEMORY_SOURCE_WORD(place, offset) source_words.at[(place) + (offset)]
#define MEMORY_SOURCE_PAIR(place, offset) source_pairs.at[(place) + (offset)]
#define MEMORY_SOURCE_QUAD(place, offset) source_quads.at[(place) + (offset)]
#define MEMORY_TARGET_HALF(place, offset) target_halves.at[(place) + (offset)]
#define MEMORY_TARGET_WORD(place, offset) target_words.at[(place) + (offset)]
#define MEMORY_TARGET_QUAD(place, offset) target_quads.at[(place) + (offset)]
#define MEMORY_PARTIAL_QUAD(place, offset) partial_quads.at[(place) + (offset)]
#define MEMORY_INPUT 0u
#define MEMORY_OUTPUT 0u
#define MEMORY_PLACE_IN(start, index, bytes_each) uint(index)

// Words(pass.state) keeps its meaning. Any other address fails to compile, because no such NOT_AN_ADDRESS_ name exists.
layout(binding = 4, std430) SCANBENCH_ALIASED buffer StateViews { uint at[]; } state_views[1];
struct StateView { uint state; };
const StateView NOT_AN_ADDRESS_pass = StateView(0);
#define Words(address) state_views[NOT_AN_ADDRESS_##address]
