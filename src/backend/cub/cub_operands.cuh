// A type and an operator as a user of CUB would write them.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstring>
#include <cub/thread/thread_operators.cuh>
#include <cub/version.cuh>
#include <cuda/std/functional>
#include <limits>
#include <type_traits>

#include "backend/cub/cuda_kernels.h"

namespace scanbench {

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

template <typename N>
bool counts_in(const CubCall& call) {
  return call.n <= static_cast<std::uint64_t>(std::numeric_limits<N>::max());
}

// A map travels as one 64-bit integer, because CUB posts a struct with fences, and that halves its speed.
struct ComposePacked {
  using Compose = Definition<Op::Affine, MapOf<float>>;

  __host__ __device__ static std::uint64_t packed(MapOf<float> map) {
    std::uint64_t bits = 0;
    memcpy(&bits, &map, sizeof bits);
    return bits;
  }
  __host__ __device__ static MapOf<float> unpacked(std::uint64_t bits) {
    MapOf<float> map{};
    memcpy(&map, &bits, sizeof map);
    return map;
  }
  __host__ __device__ std::uint64_t operator()(std::uint64_t left, std::uint64_t right) const {
    return packed(Compose::combine(unpacked(left), unpacked(right)));
  }
};

template <Op kOp, typename T>
struct Combine {
  __host__ __device__ T operator()(T left, T right) const { return Definition<kOp, T>::combine(left, right); }
};

// The library's own functor where it has one, since its best tunings are for those.
template <Op kOp, typename T, typename Stored>
auto functor() {
  // clang-format off
  if constexpr (!std::is_same_v<T, Stored>) return cuda::std::plus<T>{};
  else if constexpr (kOp == Op::Affine) return ComposePacked{};
  else if constexpr (kOp == Op::Add) return Plus{};
  else if constexpr (kOp == Op::Mul) return cuda::std::multiplies<>{};
  else if constexpr (kOp == Op::Min) return Minimum{};
  else if constexpr (kOp == Op::Max) return Maximum{};
  else if constexpr (kOp == Op::And) return cuda::std::bit_and<>{};
  else if constexpr (kOp == Op::Or) return cuda::std::bit_or<>{};
  else if constexpr (kOp == Op::Xor) return cuda::std::bit_xor<>{};
  else return Combine<kOp, T>{};
  // clang-format on
}

template <Op kWhich, typename T, typename InMemory = T>
struct Operands {
  using Stored = InMemory;
  static constexpr Op kOp = kWhich;
  static constexpr bool kReduces = kOp != Op::Affine;  // CUB's reductions reorder their operands.

  explicit Operands(const CubCall& call)
      : input(static_cast<const Stored*>(call.input)), output(static_cast<Stored*>(call.output)) {
    std::memcpy(&init, call.init, sizeof init);
  }

  const Stored* input;
  Stored* output;
  T init;
  decltype(functor<kOp, T, Stored>()) op;
};

// Calls `launch` with the Operands of an everyday job: a sum, the recurrence, or logaddexp.
template <typename Launch>
cudaError_t with_usual_operands(const CubCall& call, const Launch& launch) {
  const auto is = [&](Type type, Op op) { return call.type == type && call.op == op; };
  if (is(Type::U32, Op::Add) || is(Type::I32, Op::Add)) return launch(Operands<Op::Add, std::uint32_t>(call));
  if (is(Type::U64, Op::Add) || is(Type::I64, Op::Add)) return launch(Operands<Op::Add, std::uint64_t>(call));
  if (is(Type::F32, Op::Add)) return launch(Operands<Op::Add, float>(call));
  if (is(Type::F16, Op::Add)) return launch(Operands<Op::Add, float, __half>(call));
  if (is(Type::BF16, Op::Add)) return launch(Operands<Op::Add, float, __nv_bfloat16>(call));
  if (is(Type::F32x2, Op::Affine)) return launch(Operands<Op::Affine, std::uint64_t>(call));
  if (is(Type::F32, Op::LogAddExp)) return launch(Operands<Op::LogAddExp, float>(call));
  return cudaErrorInvalidValue;
}

}  // namespace scanbench
