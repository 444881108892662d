// Runs plans: the Runner of every shader kernel, whatever its contract.
#pragma once

#include <memory>

#include "backend/vulkan/kept_buffers.h"
#include "backend/vulkan/program.h"
#include "backend/vulkan/shared_buffers.h"

namespace scanbench {

// Executors that are given the same `kept` share one state. Otherwise each has its own.
std::unique_ptr<Runner> make_executor(SharedBuffers& shared, const VulkanProgram& program, const Problem& problem,
                                      const Limits& limits,
                                      std::shared_ptr<KeptBuffers> kept = std::make_shared<KeptBuffers>());

}  // namespace scanbench
