// The device code of the cub baseline. The .cu files stay small in what they include, as they are slow to compile.
// They are C++17, so they cannot include scan/problem.h.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "scan/operators.h"

namespace scanbench {

struct CubCall {
  void* scratch;  // Null to ask for scratch_bytes.
  std::size_t scratch_bytes;
  const void* input;
  void* output;
  std::uint64_t n;
  cudaStream_t stream;
};

enum class CubMode { Inclusive, Exclusive, Reduce };

// For types of one lane. A count that the code was not built for gives cudaErrorNotSupported.
cudaError_t cub_scan(Type type, Op op, CubMode mode, CubCall& call);

// As in 300001 for 3.0.1.
int cub_version();

// As the shaders in kernels/harness.
cudaError_t launch_evict(void* quads, std::uint64_t count, cudaStream_t stream);
cudaError_t launch_fill(void* quads, std::uint64_t count, std::uint32_t word, cudaStream_t stream);
cudaError_t launch_digest(const void* quads, std::uint64_t count, void* sum, cudaStream_t stream);

// The architecture that the running code was compiled for, as in 90. An error if the card can run none of it.
cudaError_t compiled_architecture(int& architecture);

}  // namespace scanbench
