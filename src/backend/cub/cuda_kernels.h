// The device code of the cub baseline. The .cu files stay small in what they include, as they are slow to compile.
// They are C++17, so they cannot include scan/problem.h.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "problem/operators.h"

namespace scanbench {

enum class CubMode { Inclusive, Exclusive, Reduce, Select };

// A pointer is null, and the row length 0, for what the problem lacks.
struct CubCall {
  Type type;
  Op op;
  CubMode mode;
  bool reverse;
  std::uint64_t n;
  std::uint64_t row_length;
  bool has_init;
  const void* init;  // Or else the identity. It is on the host, as an element is accumulated.
  const void* input;
  void* output;
  const std::uint8_t* flags;
  const std::uint32_t* keys;
  std::uint32_t* count;
  cudaStream_t stream;
  void* scratch;  // Null to ask for scratch_bytes.
  std::size_t scratch_bytes;

  [[nodiscard]] bool has_segments() const { return row_length > 0 || flags != nullptr || keys != nullptr; }
};

// Each pair of a type and an operator costs seconds of build time, so only the usual ones are there. Any other gives
// cudaErrorInvalidValue, and a count that the code was not built for gives cudaErrorNotSupported.
cudaError_t cub_scan(CubCall& call);      // Forward, without segments.
cudaError_t cub_segments(CubCall& call);  // With segments, in reverse, or inclusive from an initial value.
cudaError_t cub_select(CubCall& call);

// As in 300001 for 3.0.1.
int cub_version();

// As the shaders in resources/shaders.
cudaError_t launch_evict(void* quads, std::uint64_t count, cudaStream_t stream);
cudaError_t launch_fill(void* quads, std::uint64_t count, std::uint32_t word, cudaStream_t stream);
cudaError_t launch_digest(const void* quads, std::uint64_t count, void* sum, cudaStream_t stream);

// The architecture that the running code was compiled for, as in 90. An error if the card can run none of it.
cudaError_t compiled_architecture(int& architecture);

}  // namespace scanbench
