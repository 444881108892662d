#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "backend/cub/cub_operands.cuh"

namespace scanbench {
namespace {

template <typename N, typename Given>
cudaError_t launch(const Given& given, CubCall& call) {
  if (!counts_in<N>(call)) return cudaErrorNotSupported;
  const auto n = static_cast<N>(call.n);
  if (call.mode == CubMode::Inclusive) {
    return cub::DeviceScan::InclusiveScan(call.scratch, call.scratch_bytes, given.input, given.output, given.op, n,
                                          call.stream);
  }
  if (call.mode == CubMode::Exclusive) {
    return cub::DeviceScan::ExclusiveScan(call.scratch, call.scratch_bytes, given.input, given.output, given.op,
                                          given.init, n, call.stream);
  }
  if constexpr (Given::kReduces) {
    return cub::DeviceReduce::Reduce(call.scratch, call.scratch_bytes, given.input, given.output, n, given.op,
                                     given.init, call.stream);
  }
  return cudaErrorInvalidValue;
}

struct Launcher {
  template <Type kType, Op kOp>
  cudaError_t operator()(std::integral_constant<Type, kType>, std::integral_constant<Op, kOp>) const {
    if constexpr (info(kType).lanes > 1 || is_narrow(kType) || kOp == Op::LogAddExp) {
      return with_usual_operands(call, *this);
    } else {
      // Where the bits are the same, signed integers share the code of unsigned ones, whose wrapping is defined.
      using Component = ScalarType<info(kType).scalar>;
      const Operands<kOp, std::conditional_t<info(kOp).ignores_sign, decltype(wrapping(Component{})), Component>> given(
          call);
      if constexpr (kOp == Op::Add) {
        if (!counts_in<Count>(call)) return launch<LongCount>(given, call);
      }
      return launch<Count>(given, call);
    }
  }

  template <typename Given>
  cudaError_t operator()(const Given& given) const {
    return launch<Count>(given, call);
  }

  CubCall& call;
};

}  // namespace

cudaError_t cub_scan(CubCall& call) { return visit_constants(call.type, call.op, Launcher{call}); }

int cub_version() { return CUB_VERSION; }

}  // namespace scanbench
