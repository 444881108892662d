// A compute pipeline.
#pragma once

#include "gpu/device.h"
#include "shader/compiler.h"

namespace scanbench {

class Pipeline {
 public:
  // With a subgroup size, subgroups are full and of that size, as far as the device lets a pipeline ask for it.
  Pipeline(const Device& device, const Spirv& spirv, std::uint32_t subgroup_size = 0);

  template <typename Constants>
  void dispatch(VkCommandBuffer commands, const Constants& constants, std::uint32_t workgroups) const {
    static_assert(sizeof constants <= kPushConstantBytes);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constants, &constants);
    vkCmdDispatch(commands, workgroups, 1, 1);
  }

  // For each invocation; 0 if the driver does not say.
  [[nodiscard]] std::uint32_t registers() const { return registers_; }

 private:
  VkPipelineLayout layout_;
  Owned<VkPipeline> pipeline_;
  std::uint32_t registers_ = 0;
};

}  // namespace scanbench
