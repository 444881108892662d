#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/version.cuh>
#include <cuda/std/functional>
#include <limits>
#include <type_traits>

#include "baseline/cuda_kernels.h"

namespace scanbench {
namespace {

#if CUB_VERSION >= 200800
using Plus = cuda::std::plus<>;
using Minimum = cuda::minimum<>;
using Maximum = cuda::maximum<>;
using Count = std::uint32_t;
using LongCount = std::uint64_t;
#else  // Before CUDA 12.9.
using Plus = cub::Sum;
using Minimum = cub::Min;
using Maximum = cub::Max;
using Count = int;
using LongCount = int;
#endif

template <Op kOp, typename T>
struct Combine {
  __host__ __device__ T operator()(T left, T right) const { return Definition<kOp, T>::combine(left, right); }
};

// The library's own functor where it has one, since its best tunings are for those.
template <Op kOp, typename T>
auto functor() {
  // clang-format off
  if constexpr (kOp == Op::Add) return Plus{};
  else if constexpr (kOp == Op::Mul) return cuda::std::multiplies<>{};
  else if constexpr (kOp == Op::Min) return Minimum{};
  else if constexpr (kOp == Op::Max) return Maximum{};
  else if constexpr (kOp == Op::And) return cuda::std::bit_and<>{};
  else if constexpr (kOp == Op::Or) return cuda::std::bit_or<>{};
  else if constexpr (kOp == Op::Xor) return cuda::std::bit_xor<>{};
  else return Combine<kOp, T>{};
  // clang-format on
}

template <Op kOp, typename T, typename N>
cudaError_t launch(CubMode mode, CubCall& call) {
  if (call.n > static_cast<std::uint64_t>(std::numeric_limits<N>::max())) return cudaErrorNotSupported;
  const auto* input = static_cast<const T*>(call.input);
  auto* output = static_cast<T*>(call.output);
  const auto n = static_cast<N>(call.n);
  const auto op = functor<kOp, T>();
  const T identity = Definition<kOp, T>::identity();
  switch (mode) {
    case CubMode::Inclusive:
      return cub::DeviceScan::InclusiveScan(call.scratch, call.scratch_bytes, input, output, op, n, call.stream);
    case CubMode::Exclusive:
      return cub::DeviceScan::ExclusiveScan(call.scratch, call.scratch_bytes, input, output, op, identity, n,
                                            call.stream);
    case CubMode::Reduce:
      return cub::DeviceReduce::Reduce(call.scratch, call.scratch_bytes, input, output, n, op, identity, call.stream);
  }
  return cudaErrorInvalidValue;
}

struct Launcher {
  template <Type kType, Op kOp>
  cudaError_t operator()(std::integral_constant<Type, kType>, std::integral_constant<Op, kOp>) const {
    if constexpr (info(kType).lanes > 1 || is_narrow(kType) || kOp == Op::LogAddExp) {
      return cudaErrorInvalidValue;
    } else {
      // Where the bits are the same, signed integers share the code of unsigned ones, whose wrapping is defined.
      using Lane = ScalarType<info(kType).scalar>;
      using T = std::conditional_t<info(kOp).ignores_sign, decltype(wrapping(Lane{})), Lane>;
      if constexpr (kOp == Op::Add) {
        if (call.n > std::numeric_limits<Count>::max()) return launch<kOp, T, LongCount>(mode, call);
      }
      return launch<kOp, T, Count>(mode, call);
    }
  }

  CubMode mode;
  CubCall& call;
};

}  // namespace

cudaError_t cub_scan(Type type, Op op, CubMode mode, CubCall& call) {
  return visit_constants(type, op, Launcher{mode, call});
}

int cub_version() { return CUB_VERSION; }

}  // namespace scanbench
