// One of the tool's own shaders, from resources/shaders. It takes addresses where the device has them, else
// descriptors.
#pragma once

#include "backend/vulkan/api/buffer.h"
#include "backend/vulkan/api/pipeline.h"

namespace scanbench {

constexpr std::uint64_t kHarnessGroupSize = 128;  // As in harness.glsl.

struct Place {
  const Buffer* buffer = nullptr;
  std::uint64_t offset = 0;
};

// What harness.glsl calls the job.
struct HarnessJob {
  const Buffer* result;
  std::uint64_t workgroups = 1;
  std::uint64_t count = 0;

  // If it works through memory: `count` units of `quads`, and of any `source`.
  std::uint64_t unit_bytes = 0;
  Place quads;
  Place source;

  // For refill.comp.
  std::uint64_t skip = 0;
  std::uint64_t source_skip = 0;
  std::uint64_t period = 0;
};

class HarnessShader {
 public:
  HarnessShader(Device& device, const char* file, std::uint32_t subgroup_size = 0);

  void record(VkCommandBuffer commands, HarnessJob job) const;

 private:
  void dispatch(VkCommandBuffer commands, const HarnessJob& job) const;
  [[nodiscard]] VkDescriptorSet set_for(const HarnessJob& job) const;

  Device& device_;
  Pipeline pipeline_;
};

}  // namespace scanbench
