// Buffers are reached through descriptors. Blocks that share a binding are views of the same buffer.
layout(binding = 0, std430) readonly buffer Source { Element at[]; } source_elements;
layout(binding = 0, std430) readonly buffer SourceQuads { uvec4 at[]; } source_quads;
layout(binding = 1, std430) writeonly buffer Target { Element at[]; } target_elements;
layout(binding = 1, std430) writeonly buffer TargetQuads { uvec4 at[]; } target_quads;
layout(binding = 2, std430) buffer Partial { Element at[]; } partial_elements;
layout(binding = 2, std430) buffer PartialQuads { uvec4 at[]; } partial_quads;
layout(binding = 3, std430) buffer Totals { Element at[]; } totals_elements;
layout(binding = 4, std430) buffer State { uint at[]; } state_words;
#ifdef STATE_HAS_LONGS
layout(binding = 4, std430) buffer StateLongs { uint64_t at[]; } state_longs;
#endif
layout(binding = 5, std430) readonly buffer CarryIn { Element at[]; } carry_in_elements;
layout(binding = 6, std430) writeonly buffer CarryOut { Element at[]; } carry_out_elements;
layout(binding = 7, std430) buffer Status { uint at[]; } status_words;

#define MEMORY_SOURCE(index) source_elements.at[index]
#define MEMORY_TARGET(index) target_elements.at[index]
#define MEMORY_PARTIAL(index) partial_elements.at[index]
#define MEMORY_TOTALS(index) totals_elements.at[index]
#define MEMORY_CARRY_IN carry_in_elements.at[0]
#if SCANBENCH_EXPORT
#define MEMORY_CARRY_OUT carry_out_elements.at[pass.total_index]
#else
#define MEMORY_CARRY_OUT carry_out_elements.at[0]
#endif
#define MEMORY_STATUS(index) status_words.at[index]
#define MEMORY_STATE_WORD(index) state_words.at[index]
#define MEMORY_STATE_LONG(index) state_longs.at[index]

// A place is where a run of quads begins in an array.
#define MemoryPlace uint
#define MEMORY_PLACE(array, bytes) ((bytes) / 16)
#define MEMORY_START(array) 0u
#define MEMORY_SOURCE_QUAD(place, offset) source_quads.at[(place) + (offset)]
#define MEMORY_TARGET_QUAD(place, offset) target_quads.at[(place) + (offset)]
#define MEMORY_PARTIAL_QUAD(place, offset) partial_quads.at[(place) + (offset)]

// Words(pass.state) keeps its meaning. Any other address fails to compile, because no such NOT_AN_ADDRESS_ name exists.
layout(binding = 4, std430) buffer StateViews { uint at[]; } state_views[1];
struct StateView { uint state; };
const StateView NOT_AN_ADDRESS_pass = StateView(0);
#define Words(address) state_views[NOT_AN_ADDRESS_##address]
