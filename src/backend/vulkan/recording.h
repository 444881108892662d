// The steps of a plan as Vulkan commands, with their descriptors, uniforms and push constants worked out once.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "backend/vulkan/api/buffer.h"
#include "backend/vulkan/program.h"
#include "shader/arguments.h"

namespace scanbench {

// The allocation, guards included, in which a region lies.
using BufferOf = std::function<const Buffer&(const Region&)>;

class Recording {
 public:
  // The steps, the program and the buffers must outlive it. Throws a Failure if a step does not suit its shader.
  Recording(Device& device, const std::vector<Step>& steps, const VulkanProgram& program, const Limits& limits,
            BufferOf buffer_of);

  // Every step, with the barriers between them.
  void record(VkCommandBuffer commands) const;

  // The two halves of one step.
  void record_barrier(VkCommandBuffer commands, std::size_t step) const;
  void record_action(VkCommandBuffer commands, std::size_t step) const;

  // Dispatches no workgroups of each shader. Some drivers finish compiling at the first dispatch, which must not count
  // against a scan's timeout.
  void prime(Device& device) const;

  // Of a step that dispatches.
  [[nodiscard]] const Call& call(std::size_t step) const { return launches_.at(step).call; }

  // The most of any shader; 0 if the driver does not say.
  [[nodiscard]] std::uint32_t registers() const;

 private:
  struct Launch {
    const Pipeline* pipeline = nullptr;  // Null for a step that is no dispatch.
    Call call;
    std::vector<VkDescriptorSet> sets;
    bool reads_parameters = false;  // Its counts or its uniforms may come from an earlier step.
  };

  void create_descriptors(Device& device, const Limits& limits);
  void record(VkCommandBuffer commands, const Fill& fill, const Launch& launch) const;
  void record(VkCommandBuffer commands, const Copy& copy, const Launch& launch) const;
  void record(VkCommandBuffer commands, const Dispatch& dispatch, const Launch& launch) const;

  const std::vector<Step>& steps_;
  BufferOf buffer_of_;
  std::vector<Launch> launches_;  // One for each step.
  Owned<VkDescriptorPool> pool_;
  std::vector<Owned<VkBufferView>> views_;
  std::optional<Buffer> uniforms_;
};

}  // namespace scanbench
