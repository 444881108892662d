// A compute pipeline, with the layout that its shader declares.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "backend/vulkan/api/device.h"
#include "device/driver_figures.h"
#include "shader/needs.h"

namespace scanbench {

VkDescriptorType descriptor_type(const Binding& binding);

class Pipeline {
 public:
  // With a subgroup size, subgroups are of that size, and full if they can be, as far as the device lets it ask.
  Pipeline(const Device& device, const CompiledShader& shader, std::uint32_t subgroup_size = 0, bool robust = false);

  // Readies a dispatch. There is a descriptor set for each of set_layouts().
  void bind(VkCommandBuffer commands, std::span<const std::byte> push,
            std::span<const VkDescriptorSet> sets = {}) const;

  [[nodiscard]] const Needs& needs() const { return needs_; }
  [[nodiscard]] std::vector<VkDescriptorSetLayout> set_layouts() const;
  [[nodiscard]] const DriverFigures& figures() const { return figures_; }

 private:
  void create_layout(VkDevice device);

  Needs needs_;
  std::vector<Owned<VkDescriptorSetLayout>> set_layouts_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkPipeline> pipeline_;
  DriverFigures figures_;
};

}  // namespace scanbench
