// Select moves bits, so one build serves every type of a width.
#include <thrust/iterator/reverse_iterator.h>

#include <cub/device/device_select.cuh>

#include "backend/cub/cub_operands.cuh"

namespace scanbench {
namespace {

template <typename Word>
struct HasBits {
  __device__ bool operator()(Word word) const { return (word & mask) != 0; }
  Word mask;
};

template <typename Word>
cudaError_t select(CubCall& call) {
  const TypeInfo& type = info(call.type);
  HasBits<Word> is_kept{std::numeric_limits<Word>::max()};
  for (std::uint32_t lane = 1; type.is_float && lane <= type.lanes; ++lane)
    is_kept.mask ^= Word{1} << (8 * type.bytes / type.lanes * lane - 1);
  const auto launch = [&](auto input) {
    return cub::DeviceSelect::If(call.scratch, call.scratch_bytes, input, static_cast<Word*>(call.output), call.count,
                                 static_cast<Count>(call.n), is_kept, call.stream);
  };
  const auto* input = static_cast<const Word*>(call.input);
  return call.reverse ? launch(thrust::make_reverse_iterator(input + call.n)) : launch(input);
}

}  // namespace

cudaError_t cub_select(CubCall& call) {
  if (!counts_in<Count>(call)) return cudaErrorNotSupported;
  const std::uint32_t bytes = info(call.type).bytes;
  if (bytes == 2) return select<std::uint16_t>(call);
  if (bytes == 4) return select<std::uint32_t>(call);
  return bytes == 8 ? select<std::uint64_t>(call) : cudaErrorInvalidValue;
}

}  // namespace scanbench
