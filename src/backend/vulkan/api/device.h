// A logical device with one queue, on which work runs one submission at a time.
#pragma once

#include <functional>

#include "backend/vulkan/api/physical_device.h"

namespace scanbench {

class Device {
 public:
  explicit Device(PhysicalDevice physical);

  [[nodiscard]] VkDevice handle() const { return device_.get(); }
  [[nodiscard]] const PhysicalDevice& physical() const { return physical_; }
  [[nodiscard]] const Limits& limits() const { return physical_.description.limits; }

  // Records, submits and waits, ordered after all earlier work. Returns the nanoseconds from submit to fence.
  // The wait has no end: submitted work cannot be cancelled, so the supervisor ends the process instead.
  double submit(const std::function<void(VkCommandBuffer)>& record);

  // While recording: a set of that many storage buffers, which lasts until the next submission.
  VkDescriptorSet passing_set(VkDescriptorSetLayout layout, std::uint32_t buffers);

 private:
  PhysicalDevice physical_;
  Owned<VkDevice> device_;
  Owned<VkCommandPool> pool_;
  Owned<VkFence> fence_;
  std::vector<Owned<VkDescriptorPool>> passing_sets_;
  VkQueue queue_{};
  VkCommandBuffer commands_{};
};

// Everything before is finished, and its writes are visible to everything after.
void barrier(VkCommandBuffer commands);

// The same, and also to what a dispatch reads as its workgroup counts or as uniforms.
void parameter_barrier(VkCommandBuffer commands);

}  // namespace scanbench
