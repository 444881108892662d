#include "gpu/pipeline.h"

#include "scan/failure.h"

namespace scanbench {
namespace {

std::uint32_t count_registers(VkDevice device, VkPipeline pipeline) {
  const VkPipelineExecutableInfoKHR executable{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline, 0};
  const auto statistics = enumerate<VkPipelineExecutableStatisticKHR>(
      "vkGetPipelineExecutableStatisticsKHR",
      [&](auto* count, auto items) { return vkGetPipelineExecutableStatisticsKHR(device, &executable, count, items); },
      {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
  for (const auto& statistic : statistics) {
    // Each driver has its own name for it.
    if (statistic.format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR &&
        find_name(statistic.name, {"Register Count", "VGPRs", "numUsedVgprs", "Number of GPRs"})) {
      return static_cast<std::uint32_t>(statistic.value.u64);
    }
  }
  return 0;
}

}  // namespace

Pipeline::Pipeline(const Device& device, const Spirv& spirv, std::uint32_t subgroup_size) : layout_(device.layout()) {
  const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                      spirv.size() * sizeof(std::uint32_t), spirv.data()};
  const auto shader =
      create_owned(vkCreateShaderModule, vkDestroyShaderModule, device.handle(), code, "vkCreateShaderModule");

  VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
  info.stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                nullptr,
                0,
                VK_SHADER_STAGE_COMPUTE_BIT,
                shader.get(),
                "main"};
  info.layout = layout_;
  if (device.physical().reports_statistics) info.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required{
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr, subgroup_size};
  if (subgroup_size != 0 && device.physical().controls_subgroups) {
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
  if (device.physical().reports_statistics) registers_ = count_registers(device.handle(), pipeline);
}

}  // namespace scanbench
