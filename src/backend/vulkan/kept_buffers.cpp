#include "backend/vulkan/kept_buffers.h"

namespace scanbench {

bool KeptBuffers::holds(const Plan& plan, std::size_t index) const {
  return index < guarded_.size() && guarded_[index].contents.bytes >= plan.kept[index].bytes;
}

std::uint64_t KeptBuffers::missing_bytes(const Plan& plan) const {
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i < plan.kept.size(); ++i) bytes += holds(plan, i) ? 0 : guarded_bytes(plan.kept[i].bytes);
  return bytes;
}

void KeptBuffers::fit(Device& device, const Plan& plan) {
  for (std::size_t i = 0; i < plan.kept.size(); ++i) {
    if (holds(plan, i)) continue;
    Buffer buffer(device, guarded_bytes(plan.kept[i].bytes));
    device.submit([&](VkCommandBuffer commands) {
      buffer.fill(commands, 0);
      barrier(commands);
      write_guards(commands, {&buffer, plan.kept[i]});
    });
    if (i == buffers_.size()) {
      guarded_.push_back({&buffers_.emplace_back(std::move(buffer)), plan.kept[i]});
    } else {
      buffers_[i] = std::move(buffer);
      guarded_[i].contents = plan.kept[i];
    }
  }
}

}  // namespace scanbench
