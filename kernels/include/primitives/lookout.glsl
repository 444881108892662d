// Which subgroups hold a tile's rows: all, or with LOOKOUT 1 all but subgroup 0. Each of those owns one run of it.
#ifndef SCANBENCH_LOOKOUT_GLSL
#define SCANBENCH_LOOKOUT_GLSL

#include "shuffles.glsl"

#ifndef LOOKOUT
#define LOOKOUT 0
#endif
#if ROWS < 1 || ROWS > 32 || LOOKOUT > 1 || WORKGROUP_SIZE / SUBGROUP_SIZE <= LOOKOUT
#error ROWS must be 1 to 32 and LOOKOUT 0 or 1 and at least one subgroup must hold rows
#endif

#define RUNS (WORKGROUP_SIZE / SUBGROUP_SIZE - LOOKOUT)

#if LOOKOUT
bool holds_rows() { return gl_SubgroupID != 0; }
#else
bool holds_rows() { return true; }
#endif
uint my_run() { return gl_SubgroupID - LOOKOUT; }

#endif
