#include "backend/vulkan/api/timer.h"

#include "backend/vulkan/api/ticks.h"

namespace scanbench {

Timer::Timer(const Device& device, std::uint32_t most_stretches, std::uint64_t valid_bits)
    : device_(device), capacity_(2 * most_stretches), valid_bits_(valid_bits) {
  if (valid_bits == 0) return;
  const VkQueryPoolCreateInfo info{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP,
                                   capacity_};
  pool_ = create_owned(vkCreateQueryPool, vkDestroyQueryPool, device.handle(), info, "vkCreateQueryPool");
}

void Timer::reset(VkCommandBuffer commands) {
  if (pool_) vkCmdResetQueryPool(commands, pool_.get(), 0, capacity_);
  used_ = 0;
}

void Timer::start(VkCommandBuffer commands) {
  barrier(commands);
  stamp(commands);
  // A timestamp waits for earlier commands, but does not hold later ones back.
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr,
                       0, nullptr, 0, nullptr);
}

void Timer::stop(VkCommandBuffer commands) {
  stamp(commands);
  barrier(commands);
}

void Timer::stamp(VkCommandBuffer commands) {
  if (pool_) vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(), used_++);
}

std::vector<std::optional<double>> Timer::read(double submission_ns) const {
  const double period_ns = device_.physical().description.timestamp_period_ns;
  if (used_ == 0 || may_have_lapped(submission_ns, valid_bits_, period_ns))
    return std::vector<std::optional<double>>(used_ / 2);
  std::vector<std::uint64_t> stamps(used_);
  check(vkGetQueryPoolResults(device_.handle(), pool_.get(), 0, used_, used_ * sizeof stamps[0], stamps.data(),
                              sizeof stamps[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "vkGetQueryPoolResults");
  std::vector<std::optional<double>> times;
  for (std::size_t i = 0; i < stamps.size(); i += 2) {
    times.push_back(elapsed_ns(stamps[i], stamps[i + 1], valid_bits_, period_ns));
  }
  return times;
}

}  // namespace scanbench
