// The contract, with subgroup scans made of shuffles.
#include "scanbench.glsl"
#include "primitives/shuffles.glsl"
