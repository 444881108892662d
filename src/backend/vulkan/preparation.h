// The untimed steps before each scan. A shader makes their fills and copies: on NVIDIA's driver, a short transfer
// command slows the next scan by 1 to 3 µs, although a barrier, a timestamp or an eviction lies between them.
#pragma once

#include <map>

#include "backend/vulkan/harness.h"
#include "backend/vulkan/recording.h"

namespace scanbench {

class Preparation {
 public:
  // As for a Recording.
  Preparation(Harness& harness, const std::vector<Step>& steps, const VulkanProgram& program, const Limits& limits,
              const BufferOf& buffer_of);

  void record(VkCommandBuffer commands) const;

 private:
  [[nodiscard]] std::optional<Refill> refill_for(const Step& step) const;

  Harness& harness_;
  const std::vector<Step>& steps_;
  BufferOf buffer_of_;
  Recording recording_;
  std::map<std::vector<std::uint32_t>, Buffer> patterns_;
};

}  // namespace scanbench
