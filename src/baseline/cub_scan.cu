#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <limits>
#include <type_traits>

#include "baseline/cuda_kernels.h"

namespace scanbench {
namespace {

// The library's own functors, for which it has its best tunings.
template <typename Count, typename T, typename Operator>
cudaError_t launch(CubMode mode, CubCall& call, Operator op, T identity) {
  if (call.n > std::numeric_limits<Count>::max()) return cudaErrorNotSupported;
  const auto* input = static_cast<const T*>(call.input);
  auto* output = static_cast<T*>(call.output);
  const auto n = static_cast<Count>(call.n);
  if (mode == CubMode::Inclusive) {
    return cub::DeviceScan::InclusiveScan(call.scratch, call.scratch_bytes, input, output, op, n, call.stream);
  }
  if (mode == CubMode::Exclusive) {
    return cub::DeviceScan::ExclusiveScan(call.scratch, call.scratch_bytes, input, output, op, identity, n,
                                          call.stream);
  }
  return cub::DeviceReduce::Reduce(call.scratch, call.scratch_bytes, input, output, n, op, identity, call.stream);
}

}  // namespace

template <typename T>
cudaError_t cub_scan(CubOp op, CubMode mode, CubCall& call) {
  using Limits = std::numeric_limits<T>;
  using Count = std::uint32_t;
  const T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  const T lowest = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  if (op == CubOp::Min) return launch<Count>(mode, call, cuda::minimum<>{}, highest);
  if (op == CubOp::Max) return launch<Count>(mode, call, cuda::maximum<>{}, lowest);

  if constexpr (Limits::is_integer && Limits::is_signed) {
    return cub_scan<std::make_unsigned_t<T>>(op, mode, call);  // The same bits, and wrapping is defined.
  } else {
    if constexpr (Limits::is_integer) {
      if (op == CubOp::And) return launch<Count>(mode, call, cuda::std::bit_and<>{}, highest);
      if (op == CubOp::Or) return launch<Count>(mode, call, cuda::std::bit_or<>{}, T{0});
      if (op == CubOp::Xor) return launch<Count>(mode, call, cuda::std::bit_xor<>{}, T{0});
    }
    if (op == CubOp::Mul) return launch<Count>(mode, call, cuda::std::multiplies<>{}, T{1});
    if (call.n <= std::numeric_limits<Count>::max()) return launch<Count>(mode, call, cuda::std::plus<>{}, T{0});
    return launch<std::uint64_t>(mode, call, cuda::std::plus<>{}, T{0});
  }
}

template cudaError_t cub_scan<std::uint32_t>(CubOp, CubMode, CubCall&);
template cudaError_t cub_scan<std::int32_t>(CubOp, CubMode, CubCall&);
template cudaError_t cub_scan<float>(CubOp, CubMode, CubCall&);
template cudaError_t cub_scan<std::uint64_t>(CubOp, CubMode, CubCall&);
template cudaError_t cub_scan<std::int64_t>(CubOp, CubMode, CubCall&);
template cudaError_t cub_scan<double>(CubOp, CubMode, CubCall&);

}  // namespace scanbench
