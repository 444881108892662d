#include "backend/vulkan/api/pipeline.h"

#include "problem/failure.h"
#include "shader/spirv_edits.h"

namespace scanbench {
namespace {

DriverFigures read_figures(VkDevice device, VkPipeline pipeline) {
  const VkPipelineExecutableInfoKHR executable{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline, 0};
  const auto statistics = enumerate<VkPipelineExecutableStatisticKHR>(
      "vkGetPipelineExecutableStatisticsKHR",
      [&](auto* count, auto items) { return vkGetPipelineExecutableStatisticsKHR(device, &executable, count, items); },
      {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
  DriverFigures figures;
  for (const auto& statistic : statistics) {
    if (statistic.format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
      figures[statistic.name] = statistic.value.u64;
  }
  return figures;
}

Owned<VkDescriptorSetLayout> create_set_layout(VkDevice device, const Needs& needs, std::uint32_t set) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const Binding& binding : needs.bindings) {
    if (binding.used && binding.set == set)
      bindings.push_back({binding.number, descriptor_type(binding), binding.count, VK_SHADER_STAGE_COMPUTE_BIT});
  }
  const VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                             static_cast<std::uint32_t>(bindings.size()), bindings.data()};
  return create_owned(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, device, info,
                      "vkCreateDescriptorSetLayout");
}

}  // namespace

VkDescriptorType descriptor_type(const Binding& binding) {
  if (binding.kind == Binding::Kind::StorageTexels) return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
  if (binding.kind == Binding::Kind::UniformTexels) return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  return binding.kind == Binding::Kind::Uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

void Pipeline::create_layout(VkDevice device) {
  for (const Binding& binding : needs_.bindings) {
    while (binding.used && set_layouts_.size() <= binding.set)
      set_layouts_.push_back(create_set_layout(device, needs_, static_cast<std::uint32_t>(set_layouts_.size())));
  }
  const auto sets = set_layouts();
  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, needs_.push_bytes()};
  const VkPipelineLayoutCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        nullptr,
                                        0,
                                        static_cast<std::uint32_t>(sets.size()),
                                        sets.data(),
                                        range.size > 0 ? 1U : 0U,
                                        &range};
  layout_ = create_owned(vkCreatePipelineLayout, vkDestroyPipelineLayout, device, info, "vkCreatePipelineLayout");
}

std::vector<VkDescriptorSetLayout> Pipeline::set_layouts() const {
  std::vector<VkDescriptorSetLayout> handles;
  handles.reserve(set_layouts_.size());
  for (const auto& layout : set_layouts_) handles.push_back(layout.get());
  return handles;
}

void Pipeline::bind(VkCommandBuffer commands, std::span<const std::byte> push,
                    std::span<const VkDescriptorSet> sets) const {
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
  if (!sets.empty()) {
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_.get(), 0,
                            static_cast<std::uint32_t>(sets.size()), sets.data(), 0, nullptr);
  }
  if (!push.empty()) {
    vkCmdPushConstants(commands, layout_.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0, static_cast<std::uint32_t>(push.size()),
                       push.data());
  }
}

Pipeline::Pipeline(const Device& device, const CompiledShader& shader, std::uint32_t subgroup_size, bool robust)
    : needs_(shader.needs) {
  create_layout(device.handle());
  const Spirv spirv = needs_.features.contains(kMaximalReconvergence)
                          ? with_maximal_reconvergence(shader.spirv, needs_.entry)
                          : shader.spirv;
  const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                      spirv.size() * sizeof(std::uint32_t), spirv.data()};
  const auto module =
      create_owned(vkCreateShaderModule, vkDestroyShaderModule, device.handle(), code, "vkCreateShaderModule");

  std::vector<VkSpecializationMapEntry> entries;
  std::vector<std::byte> values;
  for (const auto& [id, bytes] : shader.specialization) {
    entries.push_back({id, static_cast<std::uint32_t>(values.size()), bytes.size()});
    values.insert(values.end(), bytes.begin(), bytes.end());
  }
  const VkSpecializationInfo specialization{static_cast<std::uint32_t>(entries.size()), entries.data(), values.size(),
                                            values.data()};

  VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
  info.stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                nullptr,
                0,
                VK_SHADER_STAGE_COMPUTE_BIT,
                module.get(),
                needs_.entry.c_str(),
                entries.empty() ? nullptr : &specialization};
  info.layout = layout_.get();
  VkPipelineRobustnessCreateInfoEXT robustness{VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT, nullptr,
                                               VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_EXT,
                                               VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_EXT};
  if (robust && device.limits().features.contains("pipelineRobustness")) chain(info, robustness);
  if (device.physical().reports_statistics) info.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required{
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr, subgroup_size};
  if (subgroup_size != 0 && device.physical().controls_subgroups) {
    if (needs_.uses_subgroups() && needs_.workgroup[0] % subgroup_size == 0)
      info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    if (device.limits().min_subgroup_size < device.limits().max_subgroup_size) chain(info.stage, required);
  }

  VkPipeline pipeline{};
  const VkResult result = vkCreateComputePipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
  if (result != VK_SUCCESS) {
    throw Failure(Status::CompileError, "the driver refused the shader: {} (VkResult {})", result_name(result),
                  static_cast<int>(result));
  }
  pipeline_ = {pipeline, [owner = device.handle()](VkPipeline owned) { vkDestroyPipeline(owner, owned, nullptr); }};
  if (device.physical().reports_statistics) figures_ = read_figures(device.handle(), pipeline);
}

}  // namespace scanbench
