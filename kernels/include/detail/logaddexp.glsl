// log(exp(a) + exp(b)) for one component. GLSL has no log1p, Vulkan's log may be off by 2^-21 near 1, and neither exp nor
// log takes a double. All is `precise` or an fma, so that every call site gives the same bits. The series have functions
// of their own, since a loop with a `precise` operation is not unrolled.

#if !TYPE_F64
#extension GL_EXT_spirv_intrinsics : require
#define SCANBENCH_REAL float

// NClamp, which unlike clamp is sure to turn NaN into its lower bound. Between 0 and 1, a GPU needs no instruction for it.
spirv_instruction(set = "GLSL.std.450", id = 81) float scanbench_clamp(float x, float low, float high);

float scanbench_ratio(float gap) { return scanbench_clamp(exp(gap), 0.0, 1.0); }

float scanbench_plus_log1p(float high, float x) {
  precise float by_series = fma(fma(fma(fma(fma(0.2, x, -0.25), x, 1.0 / 3), x, -0.5), x, 1.0), x, high);
  precise float by_log = fma(log2(1 + x), 0.693147181, high);
  return mix(by_log, by_series, x < 0.0625);
}
#else
#define SCANBENCH_REAL double

double scanbench_power_of_two(int k) { return packDouble2x32(uvec2(0, (k + 1023) << 20)); }

// (exp(r) - 1) / r
double scanbench_exp_series(double r) {
  double coefficient = 1.0lf / 6227020800.0lf, sum = coefficient;
  [[unroll]] for (int term = 13; term > 1; --term) {
    coefficient *= term;
    sum = fma(sum, r, coefficient);
  }
  return sum;
}

// x = k log(2) + r, with log(2) in two parts (Cody and Waite). Then Taylor's series in r, times 2^k.
double scanbench_exp(double x) {
  precise double k = roundEven(x * 1.4426950408889634lf);
  precise double r = fma(k, -1.9082149292705877e-10lf, fma(k, -0.6931471803691238lf, x));
  precise double result = fma(scanbench_exp_series(r), r, 1.0lf) * scanbench_power_of_two(int(k));
  return result;
}

double scanbench_ratio(double gap) { return mix(0, scanbench_exp(gap), gap > -708.0lf); }

// 2 atanh(s) / s
double scanbench_atanh_series(double square) {
  double sum = 2.0lf / 19;
  [[unroll]] for (int term = 8; term >= 0; --term) sum = fma(sum, square, 2.0lf / (2 * term + 1));
  return sum;
}

// By Newton's method, from a float's. A division would branch, and need be no more precise than a float's.
double scanbench_reciprocal(double x) {
  double guess = 1 / float(x), error = fma(-x, guess, 1.0lf);
  return fma(fma(error, error, error), guess, guess);
}

// 1 + x = 2^k (1 + s) / (1 - s), with the k that keeps |s| under 0.172. Its log is k log(2) + 2 atanh(s).
double scanbench_plus_log1p(double high, double x) {
  int k = int(unpackDouble2x32(fma(x, 1.4142135623730951lf, 1.4142135623730951lf)).y >> 20) - 1023;
  double power = scanbench_power_of_two(k);
  precise double s = (x + (1 - power)) * scanbench_reciprocal(x + (1 + power));
  precise double square = s * s;
  precise double sum = high + fma(scanbench_atanh_series(square), s, k * 0.6931471805599453lf);
  return sum;
}
#endif

// A sum of exponentials, as exp(high) (1 + rest). Adding to it takes no logarithm, and a tiny `rest` keeps its digits.
struct ScanbenchLogSum {
  SCANBENCH_REAL high;
  SCANBENCH_REAL rest;
};

ScanbenchLogSum scanbench_add_exp(ScanbenchLogSum sum, SCANBENCH_REAL x) {
  precise SCANBENCH_REAL gap = -abs(x - sum.high);
  SCANBENCH_REAL ratio = scanbench_ratio(gap);  // exp(gap), or 0 where two infinities make the gap NaN.
  bool is_nan = isnan(x), rises = x > sum.high || is_nan;
  precise SCANBENCH_REAL rest = fma(sum.rest, mix(1, ratio, rises), ratio);
  return ScanbenchLogSum(mix(sum.high, x, rises), rest);
}

SCANBENCH_REAL scanbench_log_of(ScanbenchLogSum sum) { return scanbench_plus_log1p(sum.high, sum.rest); }

SCANBENCH_REAL scanbench_logaddexp(SCANBENCH_REAL a, SCANBENCH_REAL b) {
  return scanbench_log_of(scanbench_add_exp(ScanbenchLogSum(a, 0), b));
}
