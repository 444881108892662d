// The baselines that are no shaders. Each has its own arrays, and throws an `unsupported` Failure where it cannot run.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "backend/runner.h"

namespace scanbench {

std::unique_ptr<Runner> make_cpu_baseline(const Problem& problem, std::uint64_t evict_bytes);

// On the CUDA device with the same UUID as the Vulkan one.
std::unique_ptr<Runner> make_cub_baseline(const Problem& problem, std::uint64_t evict_bytes,
                                          const std::array<std::uint8_t, 16>& uuid);

// What the cub baseline was built with, as {"cub": "3.0.1", "cuda": "13.0"}. Empty in a build without it.
std::map<std::string, std::string> library_versions();

}  // namespace scanbench
