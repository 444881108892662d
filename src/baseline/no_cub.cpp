// Takes the place of cub.cpp where there is no CUDA compiler.
#include "baseline/baselines.h"
#include "scan/failure.h"

namespace scanbench {

std::unique_ptr<Runner> make_cub_baseline(const Problem& /*problem*/, std::uint64_t /*evict_bytes*/,
                                          const std::array<std::uint8_t, 16>& /*uuid*/) {
  throw Failure(Status::Unsupported, "this scanbench was built without CUDA; put nvcc on the PATH and build it afresh");
}

}  // namespace scanbench
