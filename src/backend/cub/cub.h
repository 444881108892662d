// The `cub` baseline: NVIDIA's cub::DeviceScan.
#pragma once

#include "backend/backend.h"

namespace scanbench {

// It runs on the CUDA device with the same UUID as `device`.
std::unique_ptr<Backend> make_cub_backend(const Description& device, std::uint64_t evict_bytes);

}  // namespace scanbench
