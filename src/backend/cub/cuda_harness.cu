#include "backend/cub/cuda_kernels.h"

namespace scanbench {
namespace {

constexpr unsigned kBlockSize = 128;

// The finalizer of Appleby's MurmurHash3.
__device__ unsigned scramble(unsigned x) {
  x = (x ^ x >> 16) * 0x85EBCA6BU;
  x = (x ^ x >> 13) * 0xC2B2AE35U;
  return x ^ x >> 16;
}

__device__ std::uint64_t first_index() { return std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ std::uint64_t grid_size() { return std::uint64_t{gridDim.x} * blockDim.x; }

__global__ void evict(uint4* quads, std::uint64_t count) {
  for (std::uint64_t i = first_index(); i < count; i += grid_size()) {
    const auto word = static_cast<unsigned>(4 * i);
    quads[i] = {scramble(word), scramble(word + 1), scramble(word + 2), scramble(word + 3)};
  }
}

__global__ void fill(uint4* quads, std::uint64_t count, unsigned word) {
  for (std::uint64_t i = first_index(); i < count; i += grid_size()) quads[i] = {word, word, word, word};
}

__global__ void digest(const unsigned* words, std::uint64_t count, unsigned long long* sum) {
  unsigned long long mine = 0;
  for (std::uint64_t i = first_index(); i < count; i += grid_size()) {
    mine += scramble(words[i] + static_cast<unsigned>(i) * 0x9E3779B9U) * (2 * i + 1);
  }
  atomicAdd(sum, mine);
}

unsigned blocks_for(std::uint64_t count) {
  return static_cast<unsigned>((count + 4 * kBlockSize - 1) / (4 * kBlockSize));
}

}  // namespace

cudaError_t launch_evict(void* quads, std::uint64_t count, cudaStream_t stream) {
  evict<<<blocks_for(count), kBlockSize, 0, stream>>>(static_cast<uint4*>(quads), count);
  return cudaGetLastError();
}

cudaError_t launch_fill(void* quads, std::uint64_t count, std::uint32_t word, cudaStream_t stream) {
  fill<<<blocks_for(count), kBlockSize, 0, stream>>>(static_cast<uint4*>(quads), count, word);
  return cudaGetLastError();
}

cudaError_t launch_digest(const void* quads, std::uint64_t count, void* sum, cudaStream_t stream) {
  digest<<<2048, kBlockSize, 0, stream>>>(static_cast<const unsigned*>(quads), 4 * count,
                                          static_cast<unsigned long long*>(sum));
  return cudaGetLastError();
}

cudaError_t compiled_architecture(int& architecture) {
  cudaFuncAttributes attributes{};
  const cudaError_t result = cudaFuncGetAttributes(&attributes, evict);
  architecture = attributes.ptxVersion;
  return result;
}

}  // namespace scanbench
