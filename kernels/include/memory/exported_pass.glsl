// What the host tells a pass. Counts are in elements, and byte offsets fit in 31 bits.
#if SCANBENCH_USES_SUBGROUPS
#extension GL_KHR_shader_subgroup_basic : require
#endif

struct Pass {
#if !SCANBENCH_DESCRIPTORS
  uvec2 source;
  uvec2 target;
  uvec2 partial;
  uvec2 totals;
  uvec2 state;
  uvec2 carry_in;
  uvec2 carry_out;
  uvec2 status;
#endif
  uint count;
  uint tiles;
  uint first_tile;   // Of this dispatch, where a pass has more tiles than the device's grid.
  uint has_carry;    // 0, unless carry_in holds what precedes the array.
  uint level;        // 0 for the data, 1 for its tiles' totals, and so on.
  uint total_index;  // Of the total in carry_out's binding.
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
#if SCANBENCH_USES_SUBGROUPS
  // A driver that runs subgroups of another size, or part-filled ones, gives a wrong scan. Say so in the status word.
  if (gl_SubgroupSize != SUBGROUP_SIZE || gl_NumSubgroups != (WORKGROUP_SIZE - 1) / SUBGROUP_SIZE + 1) {
    atomicOr(MEMORY_STATUS(0), 4u);
  }
#endif
  return pass;
}

Pass pass = begin_pass();
