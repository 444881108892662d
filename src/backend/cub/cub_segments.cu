// Segments are a scan by key, whatever tells them apart, and reverse is a matter of iterators.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include "backend/cub/cub_operands.cuh"

namespace scanbench {
namespace {

// The quotient, as a product: a division for each element would cost more than the scan.
struct RowOf {
  explicit RowOf(std::uint64_t length) : reciprocal(length > 1 ? ~std::uint64_t{0} / length + 1 : 0) {}
  __device__ std::uint32_t operator()(std::uint32_t i) const { return reciprocal == 0 ? i : __umul64hi(reciprocal, i); }
  std::uint64_t reciprocal;
};

struct RowStart {
  __device__ int operator()(std::uint32_t row) const { return static_cast<int>(min(row * length, n)); }
  std::uint64_t length;
  std::uint64_t n;
};

template <bool kReverse>
struct NoFlagBetween {
  __device__ bool operator()(std::uint8_t before, std::uint8_t flag) const { return (kReverse ? before : flag) == 0; }
};

template <bool kReverse, typename Iterator>
auto in_order(Iterator first, const CubCall& call) {
  if constexpr (kReverse) {
    return thrust::make_reverse_iterator(first + call.n);
  } else {
    return first;
  }
}

template <bool kReverse, typename Given, typename Keys, typename Same>
cudaError_t scan_by_key(const Given& given, Keys keys, Same same, CubCall& call) {
  const auto input = in_order<kReverse>(given.input, call);
  const auto output = in_order<kReverse>(given.output, call);
  const auto n = static_cast<Count>(call.n);
  if (call.mode == CubMode::Exclusive) {
    return cub::DeviceScan::ExclusiveScanByKey(call.scratch, call.scratch_bytes, in_order<kReverse>(keys, call), input,
                                               output, given.op, given.init, n, same, call.stream);
  }
  return cub::DeviceScan::InclusiveScanByKey(call.scratch, call.scratch_bytes, in_order<kReverse>(keys, call), input,
                                             output, given.op, n, same, call.stream);
}

template <bool kReverse, typename Given>
cudaError_t scan_segments(const Given& given, CubCall& call) {
  if (call.flags != nullptr) return scan_by_key<kReverse>(given, call.flags, NoFlagBetween<kReverse>(), call);
  if (call.keys != nullptr) return scan_by_key<kReverse>(given, call.keys, cuda::std::equal_to<>(), call);
  const auto rows =
      thrust::make_transform_iterator(thrust::counting_iterator<std::uint32_t>(0), RowOf(call.row_length));
  return scan_by_key<kReverse>(given, rows, cuda::std::equal_to<>(), call);
}

template <typename Given>
cudaError_t reduce_rows(const Given& given, CubCall& call) {
  if constexpr (Given::kReduces) {
    if (!counts_in<int>(call)) return cudaErrorNotSupported;
    const auto starts =
        thrust::make_transform_iterator(thrust::counting_iterator<std::uint32_t>(0), RowStart{call.row_length, call.n});
    const auto rows = static_cast<int>((call.n + call.row_length - 1) / call.row_length);
    return cub::DeviceSegmentedReduce::Reduce(call.scratch, call.scratch_bytes, given.input, given.output, rows, starts,
                                              starts + 1, given.op, given.init, call.stream);
  }
  return cudaErrorInvalidValue;
}

template <typename Given>
cudaError_t scan_in_reverse(const Given& given, CubCall& call) {
  const auto input = in_order<true>(given.input, call);
  const auto output = in_order<true>(given.output, call);
  const auto n = static_cast<Count>(call.n);
  if (call.mode == CubMode::Exclusive) {
    return cub::DeviceScan::ExclusiveScan(call.scratch, call.scratch_bytes, input, output, given.op, given.init, n,
                                          call.stream);
  }
  return cub::DeviceScan::InclusiveScan(call.scratch, call.scratch_bytes, input, output, given.op, n, call.stream);
}

template <typename Given>
cudaError_t scan_from_init(const Given& given, CubCall& call) {
#if CUB_VERSION >= 200800
  if (!call.has_segments() && !call.reverse) {
    return cub::DeviceScan::InclusiveScanInit(call.scratch, call.scratch_bytes, given.input, given.output, given.op,
                                              given.init, static_cast<Count>(call.n), call.stream);
  }
#endif
  return cudaErrorInvalidValue;
}

struct MemberLauncher {
  template <typename Given>
  cudaError_t operator()(const Given& given) const {
    if (call.mode == CubMode::Reduce) return reduce_rows(given, call);
    if (call.mode == CubMode::Inclusive && call.has_init) return scan_from_init(given, call);
    if (!call.has_segments()) return scan_in_reverse(given, call);
    if (!call.reverse) return scan_segments<false>(given, call);
    if constexpr (Given::kOp == Op::Affine || std::is_same_v<Given, Operands<Op::Add, float>>)
      return scan_segments<true>(given, call);
    return cudaErrorInvalidValue;
  }

  CubCall& call;
};

}  // namespace

cudaError_t cub_segments(CubCall& call) {
  return counts_in<Count>(call) ? with_usual_operands(call, MemberLauncher{call}) : cudaErrorNotSupported;
}

}  // namespace scanbench
