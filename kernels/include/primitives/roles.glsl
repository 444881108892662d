// Who does what in a workgroup that holds a tile in registers.
//   The lookout is subgroup 0. It works for the whole tile: it joins the subgroups' totals, and may look back.
//   The leader is the lookout's first lane. It writes what must be written only once.
//   Every subgroup holds one run, a contiguous share of the tile. With LOOKOUT 1 the lookout holds none.
#ifndef SCANBENCH_ROLES_GLSL
#define SCANBENCH_ROLES_GLSL

#include "shuffles.glsl"

#ifndef LOOKOUT
#define LOOKOUT 0
#endif
#if ROWS < 1 || ROWS > 32 || LOOKOUT > 1 || WORKGROUP_SIZE / SUBGROUP_SIZE <= LOOKOUT
#error ROWS must be 1 to 32 and LOOKOUT 0 or 1 and at least one subgroup must hold a run
#endif

#define RUNS (WORKGROUP_SIZE / SUBGROUP_SIZE - LOOKOUT)

bool is_lookout() { return gl_SubgroupID == 0; }
bool is_leader() { return invocation() == 0; }
bool holds_run() { return LOOKOUT != 0 ? gl_SubgroupID != 0 : true; }
uint my_run() { return gl_SubgroupID - LOOKOUT; }

#endif
