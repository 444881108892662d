// What every primitive needs: the element, and LOG2.
#ifndef SCANBENCH_BASICS_GLSL
#define SCANBENCH_BASICS_GLSL

#include "../element.glsl"

// Of a power of two up to 1024, as a constant.
#define LOG2(x) (uint(x > 1) + uint(x > 2) + uint(x > 4) + uint(x > 8) + uint(x > 16) + uint(x > 32) + uint(x > 64) + \
                 uint(x > 128) + uint(x > 256) + uint(x > 512))

#endif
