#include "backend/vulkan/api/device.h"

#include <chrono>
#include <utility>

#include "backend/vulkan/api/features.h"

namespace scanbench {
namespace {

constexpr VkPipelineStageFlags kWorkStages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkAccessFlags kWorkAccess =
    VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;

Owned<VkDevice> create_device(const PhysicalDevice& physical) {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, physical.queue_family, 1, &priority};
  VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue};
  FeatureChain features(physical);
  features.enable(physical.description.limits.features, info);

  VkDevice device{};
  check(vkCreateDevice(physical.handle, &info, nullptr, &device), "vkCreateDevice");
  volkLoadDevice(device);
  return {device, [](VkDevice owned) { vkDestroyDevice(owned, nullptr); }};
}

void memory_barrier(VkCommandBuffer commands, VkPipelineStageFlags to_stages, VkAccessFlags to_access) {
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                               VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT, to_access};
  vkCmdPipelineBarrier(commands, kWorkStages, to_stages, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

}  // namespace

Device::Device(PhysicalDevice physical) : physical_(std::move(physical)), device_(create_device(physical_)) {
  vkGetDeviceQueue(handle(), physical_.queue_family, 0, &queue_);

  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, physical_.queue_family};
  pool_ = create_owned(vkCreateCommandPool, vkDestroyCommandPool, handle(), pool, "vkCreateCommandPool");
  const VkCommandBufferAllocateInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_.get(),
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  check(vkAllocateCommandBuffers(handle(), &buffer, &commands_), "vkAllocateCommandBuffers");

  const VkFenceCreateInfo fence{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  fence_ = create_owned(vkCreateFence, vkDestroyFence, handle(), fence, "vkCreateFence");
}

double Device::submit(const std::function<void(VkCommandBuffer)>& record) {
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                       VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkResetCommandPool(handle(), pool_.get(), 0), "vkResetCommandPool");
  passing_sets_.clear();
  check(vkBeginCommandBuffer(commands_, &begin), "vkBeginCommandBuffer");
  barrier(commands_);
  record(commands_);
  memory_barrier(commands_, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  check(vkEndCommandBuffer(commands_), "vkEndCommandBuffer");

  VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO};
  info.commandBufferCount = 1;
  info.pCommandBuffers = &commands_;
  VkFence fence = fence_.get();
  check(vkResetFences(handle(), 1, &fence), "vkResetFences");
  const auto start = std::chrono::steady_clock::now();
  check(vkQueueSubmit(queue_, 1, &info, fence), "vkQueueSubmit");
  check(vkWaitForFences(handle(), 1, &fence, VK_TRUE, UINT64_MAX), "vkWaitForFences");
  const std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
  check(vkGetFenceStatus(handle(), fence), "vkGetFenceStatus");  // A wait may succeed on a lost device.
  return elapsed.count();
}

VkDescriptorSet Device::passing_set(VkDescriptorSetLayout layout, std::uint32_t buffers) {
  const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, buffers};
  const VkDescriptorPoolCreateInfo pool{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size};
  passing_sets_.push_back(
      create_owned(vkCreateDescriptorPool, vkDestroyDescriptorPool, handle(), pool, "vkCreateDescriptorPool"));
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                         passing_sets_.back().get(), 1, &layout};
  VkDescriptorSet set{};
  check(vkAllocateDescriptorSets(handle(), &info, &set), "vkAllocateDescriptorSets");
  return set;
}

void barrier(VkCommandBuffer commands) { memory_barrier(commands, kWorkStages, kWorkAccess); }

void parameter_barrier(VkCommandBuffer commands) {
  memory_barrier(commands, kWorkStages | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                 kWorkAccess | VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT);
}

}  // namespace scanbench
