#include "gpu/preparation.h"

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

Preparation::Preparation(Harness& harness, const std::vector<Step>& steps, const Program& program, const Limits& limits,
                         const BufferOf& buffer_of)
    : harness_(harness), recording_(harness.device(), steps, program, limits, buffer_of), steps_(steps.size()) {
  const auto place_of = [&](const Region& region) { return Place{&buffer_of(region), kGuardBytes + region.offset}; };
  for (std::size_t i = 0; i < steps.size(); ++i) {
    std::optional<Refill> refill;
    if (const auto* copy = std::get_if<Copy>(&steps[i].action)) {
      refill = {place_of(copy->target), place_of(copy->source), copy->source.bytes, copy->source.bytes};
    } else if (const auto* fill = std::get_if<Fill>(&steps[i].action)) {
      if (!patterns_.contains(fill->pattern))
        patterns_.emplace(fill->pattern, holding(harness.device(), fill->pattern));
      refill = {
          place_of(fill->target), {&patterns_.at(fill->pattern), 0}, fill->target.bytes, 4 * fill->pattern.size()};
    }
    if (refill && harness.accepts(*refill)) refills_.emplace(i, *refill);
  }
}

void Preparation::record(VkCommandBuffer commands) const {
  for (std::size_t i = 0; i < steps_; ++i) {
    barrier(commands);
    if (refills_.contains(i)) {
      harness_.refill(commands, refills_.at(i));
    } else {
      recording_.record_action(commands, i);
    }
  }
}

}  // namespace scanbench
