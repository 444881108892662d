// Two exports in one C++ program that uses volk. The second scans the output of the first, in the same commands.
#define VOLK_IMPLEMENTATION
#include <volk.h>

#include <cstdio>
#include <stdexcept>

#include "Peak.h"
#include "scan.h"

namespace {

constexpr uint32_t kCount = 50001;
constexpr VkDeviceSize kPart = 1 << 20;

void check(const char* error) {
  if (error != nullptr) throw std::runtime_error(error);
}
void check(VkResult result) { check(result == VK_SUCCESS ? nullptr : "a Vulkan call failed"); }

template <typename Info>
Info make(VkStructureType type) {
  Info info{};
  info.sType = type;
  return info;
}

}  // namespace

int main() {
  check(volkInitialize());
  auto application = make<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.apiVersion = VK_API_VERSION_1_2;
  auto instance_info = make<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  instance_info.pApplicationInfo = &application;
  VkInstance instance{};
  check(vkCreateInstance(&instance_info, nullptr, &instance));
  volkLoadInstance(instance);
  VkPhysicalDevice physical{};
  uint32_t one = 1;
  check(vkEnumeratePhysicalDevices(instance, &one, &physical));

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue_info{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  auto device_info = make<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  device_info.queueCreateInfoCount = 1;
  device_info.pQueueCreateInfos = &queue_info;
  VkDevice device{};
  check(vkCreateDevice(physical, &device_info, nullptr, &device));

  // The input, the two outputs and the two scratches are parts of one buffer. lavapipe's memory is all visible.
  auto buffer_info = make<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  buffer_info.size = 5 * kPart;
  buffer_info.usage = SCAN_SCRATCH_USAGE | PEAK_SCRATCH_USAGE;
  const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, 5 * kPart, 0};
  VkBuffer buffer{};
  VkDeviceMemory memory{};
  void* mapped = nullptr;
  check(vkCreateBuffer(device, &buffer_info, nullptr, &buffer));
  check(vkAllocateMemory(device, &allocation, nullptr, &memory));
  check(vkBindBufferMemory(device, buffer, memory, 0));
  check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  auto* words = static_cast<uint32_t*>(mapped);
  for (uint32_t i = 0; i < kCount; ++i) words[i] = i * i * 2654435761U;

  const scan_create_info sums_info{vkGetInstanceProcAddr, instance, physical, device, 0, VK_NULL_HANDLE, nullptr};
  const Peak_create_info peaks_info{vkGetInstanceProcAddr, instance, physical, device, 0, VK_NULL_HANDLE, nullptr};
  scan_pipelines sums;
  Peak_pipelines peaks;
  check(scan_create(&sums_info, &sums));
  check(Peak_create(&peaks_info, &peaks));
  const scan_buffers first{kCount, {buffer, 0}, {buffer, kPart}, {buffer, 3 * kPart}, {buffer, 2 * kPart - 4}, {}};
  const Peak_buffers second{kCount, {buffer, kPart}, {buffer, 2 * kPart}, {buffer, 4 * kPart}, {}, {}};
  scan_binding sums_binding;
  Peak_binding peaks_binding;
  check(scan_bind(&sums, &first, &sums_binding));
  check(Peak_bind(&peaks, &second, &peaks_binding));

  const auto pool_info = make<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
  VkCommandPool pool{};
  check(vkCreateCommandPool(device, &pool_info, nullptr, &pool));
  const VkCommandBufferAllocateInfo commands_info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                                  VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  const auto begin = make<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
  VkCommandBuffer commands{};
  check(vkAllocateCommandBuffers(device, &commands_info, &commands));
  check(vkBeginCommandBuffer(commands, &begin));
  scan_record_clear(&sums_binding, commands);
  Peak_record_clear(&peaks_binding, commands);
  check(scan_record(&sums_binding, commands, kCount));
  check(Peak_record(&peaks_binding, commands, kCount));
  check(vkEndCommandBuffer(commands));

  auto submit = make<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
  submit.commandBufferCount = 1;
  submit.pCommandBuffers = &commands;
  VkQueue queue{};
  vkGetDeviceQueue(device, 0, 0, &queue);
  check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
  check(vkQueueWaitIdle(queue));

  uint32_t sum = 0;
  uint32_t peak = 0;
  uint32_t wrong = 0;
  for (uint32_t i = 0; i < kCount; sum += words[i++]) {
    if (sum > peak) peak = sum;
    if (words[kPart / 4 + i] != sum || words[2 * kPart / 4 + i] != peak) ++wrong;
  }
  std::printf("%u wrong, and the total is %s\n", wrong, words[2 * kPart / 4 - 1] == sum ? "right" : "wrong");
}
