#include "backend/vulkan/preparation.h"

namespace scanbench {
namespace {

Buffer holding(Device& device, const std::vector<std::uint32_t>& pattern) {
  Buffer buffer(device, 16 * divide_up(pattern.size(), 4));
  device.submit([&](VkCommandBuffer commands) {
    vkCmdUpdateBuffer(commands, buffer.handle(), 0, 4 * pattern.size(), pattern.data());
  });
  return buffer;
}

}  // namespace

Preparation::Preparation(Harness& harness, const std::vector<Step>& steps, const VulkanProgram& program,
                         const Limits& limits, const BufferOf& buffer_of)
    : harness_(harness),
      steps_(steps),
      buffer_of_(buffer_of),
      recording_(harness.device(), steps, program, limits, buffer_of) {
  for (const Step& step : steps) {
    const auto* fill = std::get_if<Fill>(&step.action);
    if (fill != nullptr && !patterns_.contains(fill->pattern))
      patterns_.emplace(fill->pattern, holding(harness.device(), fill->pattern));
  }
}

// For use at once: the scratch buffers move when another kernel adds to them.
std::optional<Refill> Preparation::refill_for(const Step& step) const {
  const auto place_of = [&](const Region& region) { return Place{&buffer_of_(region), kGuardBytes + region.offset}; };
  if (const auto* copy = std::get_if<Copy>(&step.action))
    return Refill{place_of(copy->target), place_of(copy->source), copy->source.bytes, copy->source.bytes};
  if (const auto* fill = std::get_if<Fill>(&step.action))
    return Refill{place_of(fill->target), {&patterns_.at(fill->pattern)}, fill->target.bytes, 4 * fill->pattern.size()};
  return std::nullopt;
}

void Preparation::record(VkCommandBuffer commands) const {
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    barrier(commands);
    if (const auto refill = refill_for(steps_[i]); refill && harness_.accepts(*refill)) {
      harness_.refill(commands, *refill);
    } else {
      recording_.record_action(commands, i);
    }
  }
}

}  // namespace scanbench
