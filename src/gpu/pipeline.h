// A compute pipeline, with the layout that its shader declares.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gpu/device.h"
#include "shader/needs.h"

namespace scanbench {

VkDescriptorType descriptor_type(const Binding& binding);

class Pipeline {
 public:
  // With a subgroup size, subgroups are full and of that size, as far as the device lets a pipeline ask for it.
  Pipeline(const Device& device, const CompiledShader& shader, std::uint32_t subgroup_size = 0, bool robust = false);

  // Readies a dispatch. There is a descriptor set for each of set_layouts().
  void bind(VkCommandBuffer commands, std::span<const std::byte> push,
            std::span<const VkDescriptorSet> sets = {}) const;

  [[nodiscard]] const Needs& needs() const { return needs_; }
  [[nodiscard]] std::vector<VkDescriptorSetLayout> set_layouts() const;

  // For each invocation; 0 if the driver does not say.
  [[nodiscard]] std::uint32_t registers() const { return registers_; }

 private:
  void create_layout(VkDevice device);

  Needs needs_;
  std::vector<Owned<VkDescriptorSetLayout>> set_layouts_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkPipeline> pipeline_;
  std::uint32_t registers_ = 0;
};

}  // namespace scanbench
