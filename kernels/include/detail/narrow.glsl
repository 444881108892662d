// Between an f32 and the 16 bits in which f16 or bf16 is stored: exactly, and to nearest with ties to even. Vulkan lets
// a conversion round either way and flush denormals. Where the device cannot be told not to, the bits are worked out here.
//
// widen_pair and narrow_pair take two neighbours in one word, the first in its lower half.

#if SCANBENCH_WIDENS_F16 && SCANBENCH_CONVERTS_F16

#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(capabilities = [4464], 4459, 16);  // DenormPreserve
spirv_execution_mode(capabilities = [4467], 4462, 16);  // RoundingModeRTE

vec2 widen_pair(uint word) { return vec2(unpackFloat2x16(word)); }
uint narrow_pair(vec2 values) { return packFloat2x16(f16vec2(values)); }
float widen(uint bits) { return widen_pair(bits).x; }
uint narrow(float value) { return narrow_pair(vec2(value, 0)); }

#else
#if SCANBENCH_WIDENS_BF16

// The upper half of `bits` is ignored.
float widen(uint bits) { return uintBitsToFloat(bits << 16); }

vec2 widen_pair(uint word) { return uintBitsToFloat(uvec2(word << 16, word & 0xFFFF0000u)); }

// The rounded value is in the upper half. Rounding half up and half down differ only at a tie, and then the even one has
// bit 16 clear. The min and the max keep a NaN from carrying into its sign. Arithmetic makes only quiet NaNs, and a widened
// one has no lower half, so none becomes an infinity.
uint rounded(float value) {
  // A minimum or a maximum is one of the inputs, unless it is an initial value, which in an export may be any f32.
  if ((OP_MIN != 0 || OP_MAX != 0) && SCANBENCH_HAS_INIT == 0) return floatBitsToUint(value);
  uint bits = min(floatBitsToUint(value), 0xFFFF0000u);
  return uint(max(int(bits + 0x8000u), int(bits))) & (bits + 0x7FFFu | 0xFFFE0000u);
}

uint narrow(float value) { return rounded(value) >> 16; }
uint narrow_pair(vec2 values) { return bitfieldInsert(rounded(values.y), narrow(values.x), 0, 16); }

#else

float widen(uint bits) {
  uint magnitude = bits & 0x7FFFu;
  uint normal = (magnitude << 13) + (magnitude < 0x7C00u ? 112u << 23 : 224u << 23);
  uint denormal = floatBitsToUint(float(magnitude) * (1.0 / 16777216.0));
  return uintBitsToFloat((magnitude < 0x400u ? denormal : normal) | (bits & 0x8000u) << 16);
}

uint narrow(float value) {
  uint bits = floatBitsToUint(value);
  uint magnitude = bits & 0x7FFFFFFFu;
  uint normal = min((magnitude - (112u << 23) + 0xFFFu + (bits >> 13 & 1u)) >> 13, 0x7C00u);
  uint denormal = uint(roundEven(abs(value) * 16777216.0));
  return (magnitude < 113u << 23 ? denormal : magnitude > 0x7F800000u ? 0x7E00u : normal) | (bits >> 16 & 0x8000u);
}

vec2 widen_pair(uint word) { return vec2(widen(word), widen(word >> 16)); }
uint narrow_pair(vec2 values) { return narrow(values.x) | narrow(values.y) << 16; }

#endif
#endif
