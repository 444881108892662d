// What the host tells a pass. Counts are in elements, and byte offsets fit in 31 bits.
#if SCANBENCH_USES_SUBGROUPS
#extension GL_KHR_shader_subgroup_basic : require
#endif

struct Pass {
#if !SCANBENCH_DESCRIPTORS
#if SCANBENCH_LAYERED
  uvec2 stored_source;
  uvec2 stored_target;
#else
  uvec2 source;
  uvec2 target;
#endif
  uvec2 partial;
  uvec2 totals;
  uvec2 state;
  uvec2 carry_in;
  uvec2 carry_out;
  uvec2 status;
#if SCANBENCH_FLAGS || SCANBENCH_KEYS
  uvec2 marks;
#endif
#endif
  uint count;
  uint tiles;
  uint first_tile;   // Of this dispatch, where a pass has more tiles than the device's grid.
  uint has_carry;    // 0, unless carry_in holds what precedes the array.
  uint level;        // 0 for the data, 1 for its tiles' totals, and so on.
  uint total_index;  // Of the total in carry_out's binding.
#if SCANBENCH_LAYERED
  uint row_length;
  uint stored_count;  // begin_pass works out these three, whatever the host gives.
  uint row_phase;     // A row begins where index + row_phase is a multiple of row_length.
  uint first_row;
#endif
};
layout(push_constant) uniform Pushed { Pass pass; } pushed;

// If set, the count and the tiles are those that prepare.comp left after the status word.
layout(constant_id = 3) const bool COUNT_IS_ON_DEVICE = false;

Pass begin_pass() {
  Pass pass = pushed.pass;
  if (COUNT_IS_ON_DEVICE) {
    pass.count = MEMORY_STATUS(2 + 2 * pass.level);
    pass.tiles = MEMORY_STATUS(3 + 2 * pass.level);
  }
#if SCANBENCH_LAYERED
  pass.stored_count = pass.count;
  pass.row_phase = pass.first_row = 0;
#if SCANBENCH_REVERSE
  const uint ALIGNMENT = min(uint(TILE) & -uint(TILE), 64);  // It divides the tile, so padding adds none.
  pass.count = (pass.count + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
#if SCANBENCH_PAIRS && !HAS_MARKS
  pass.row_phase = pass.row_length - 1 - (pass.count - 1) % pass.row_length;
  pass.first_row = (pass.count - 1) / pass.row_length;
#endif
#endif
#endif
#if SCANBENCH_USES_SUBGROUPS
  // A driver that runs subgroups of another size, or part-filled ones, gives a wrong scan. Say so in the status word.
  if (gl_SubgroupSize != SUBGROUP_SIZE || gl_NumSubgroups != (WORKGROUP_SIZE - 1) / SUBGROUP_SIZE + 1) {
    atomicOr(MEMORY_STATUS(0), 4u);
  }
#endif
  return pass;
}

Pass pass = begin_pass();
