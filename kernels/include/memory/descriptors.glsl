// Buffers are reached through descriptors. Blocks that share a binding are views of the same buffer.
#if SCANBENCH_IN_PLACE  // The source is the target, and a driver must not take it for constant.
#define SCANBENCH_READONLY
#else
#define SCANBENCH_READONLY readonly
#endif
layout(binding = 0, std430) SCANBENCH_READONLY buffer Source { Element at[]; } source_elements;
layout(binding = 0, std430) SCANBENCH_READONLY buffer SourceQuads { uvec4 at[]; } source_quads;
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

#if !SCANBENCH_LAYERED
#define MEMORY_SOURCE(index) source_elements.at[index]
#define MEMORY_TARGET(index) target_elements.at[index]
#endif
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
#if !SCANBENCH_LAYERED
#define MEMORY_SOURCE_QUAD(place, offset) source_quads.at[(place) + (offset)]
#define MEMORY_TARGET_QUAD(place, offset) target_quads.at[(place) + (offset)]
#endif
#define MEMORY_PARTIAL_QUAD(place, offset) partial_quads.at[(place) + (offset)]

// The input and the output as they are stored, and what else the family's layer reads.
#if SCANBENCH_LAYERED
layout(binding = 0, std430) SCANBENCH_READONLY buffer SourceWords { uint at[]; } source_words;
layout(binding = 1, std430) writeonly buffer TargetWords { uint at[]; } target_words;
#define MEMORY_INPUT_WORD(index) source_words.at[index]
#define MEMORY_INPUT_QUAD(index) source_quads.at[index]
#define MEMORY_OUTPUT_WORD(index) target_words.at[index]
#define MEMORY_OUTPUT_QUAD(index) target_quads.at[index]
#if HAS_MARKS
layout(binding = 8, std430) readonly buffer Marks { uint at[]; } marks_words;
layout(binding = 8, std430) readonly buffer MarksQuads { uvec4 at[]; } marks_quads;
#if !SCANBENCH_EXPORT
layout(binding = 9, std430) readonly buffer Beside { uint at[]; } beside_words;
#endif
#define MEMORY_MARKS_WORD(index) marks_words.at[index]
#define MEMORY_MARKS_QUAD(index) marks_quads.at[index]
#define MEMORY_BESIDE_WORD(index) beside_words.at[index]
#endif
#if SCANBENCH_PAIRS && SCANBENCH_HAS_INIT && !SCANBENCH_EXPORT
layout(binding = 10, std430) readonly buffer Init { Element at[]; } init_elements;
#define MEMORY_INIT init_elements.at[0]
#endif
#endif
#if SCANBENCH_STORED_BYTES == 2
layout(binding = 1, std430) writeonly buffer TargetHalves { uint16_t at[]; } target_halves;
#define MEMORY_OUTPUT_HALF(index) target_halves.at[index]
#endif

// The output in pieces, which are halves for a 2-byte type and else words, and the place of one.
#define MEMORY_OUTPUT_PLACE(piece) (piece)
#if SCANBENCH_STORED_BYTES == 2
#define MEMORY_OUTPUT_PIECE(place, offset) MEMORY_OUTPUT_HALF((place) + (offset))
#else
#define MEMORY_OUTPUT_PIECE(place, offset) MEMORY_OUTPUT_WORD((place) + (offset))
#endif

// Words(pass.state) keeps its meaning. Any other address fails to compile, because no such NOT_AN_ADDRESS_ name exists.
layout(binding = 4, std430) buffer StateViews { uint at[]; } state_views[1];
struct StateView { uint state; };
const StateView NOT_AN_ADDRESS_pass = StateView(0);
#define Words(address) state_views[NOT_AN_ADDRESS_##address]
