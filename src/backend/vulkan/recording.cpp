#include "backend/vulkan/recording.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "backend/runner.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kMaxUpdateBytes = 65536;  // Of vkCmdUpdateBuffer.

// A driver may drop a write past a binding's end, which would hide a missing bounds check, so the binding takes in the
// guard. A shader that asks for its array's length, or counts on such checks, gets the exact range.
std::uint64_t bound_bytes(const Descriptor& descriptor, const Buffer& buffer, bool robust, const Limits& limits) {
  const Binding& binding = *descriptor.binding;
  const std::uint64_t bytes = std::max<std::uint64_t>(descriptor.region.bytes, 4);
  if (binding.kind == Binding::Kind::Uniform) return std::min(bytes, limits.uniform_bytes);
  if (binding.has_texels()) {
    const std::uint64_t texels = (binding.asks_length || robust ? bytes : bytes + kGuardBytes) / binding.texel.bytes;
    return std::clamp<std::uint64_t>(texels, 1, limits.texels) * binding.texel.bytes;
  }
  if (binding.asks_length || robust) return bytes;
  // A kept buffer is as large as the longest scan made it, and a shorter one may tidy up what that left.
  const Region& region = descriptor.region;
  const bool is_kept = region.buffers == Buffers::Kept;
  return std::min(is_kept ? buffer.bytes() - kGuardBytes - region.offset : region.bytes + kGuardBytes,
                  limits.binding_bytes);
}

Owned<VkDescriptorPool> create_pool(VkDevice device, std::uint32_t sets,
                                    const std::map<VkDescriptorType, std::uint32_t>& counts) {
  std::vector<VkDescriptorPoolSize> sizes;
  sizes.reserve(counts.size());
  for (const auto& [type, count] : counts) sizes.push_back({type, count});
  const VkDescriptorPoolCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr,     0, sets,
                                        static_cast<std::uint32_t>(sizes.size()),      sizes.data()};
  return create_owned(vkCreateDescriptorPool, vkDestroyDescriptorPool, device, info, "vkCreateDescriptorPool");
}

std::vector<VkDescriptorSet> allocate_sets(VkDevice device, VkDescriptorPool pool, const Pipeline& pipeline) {
  const auto layouts = pipeline.set_layouts();
  std::vector<VkDescriptorSet> sets(layouts.size());
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool,
                                         static_cast<std::uint32_t>(layouts.size()), layouts.data()};
  check(vkAllocateDescriptorSets(device, &info, sets.data()), "vkAllocateDescriptorSets");
  return sets;
}

Owned<VkBufferView> create_view(VkDevice device, const Member& texel, const VkDescriptorBufferInfo& range) {
  // Vulkan numbers the 32-bit formats by their lanes, and then as unsigned, signed and float.
  const std::uint64_t kind = texel.kind == Member::Kind::Unsigned ? 0 : texel.kind == Member::Kind::Signed ? 1 : 2;
  const auto format = static_cast<VkFormat>(VK_FORMAT_R32_UINT + 3 * (texel.bytes / 4 - 1) + kind);
  const VkBufferViewCreateInfo info{
      VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, nullptr, 0, range.buffer, format, range.offset, range.range};
  return create_owned(vkCreateBufferView, vkDestroyBufferView, device, info, "vkCreateBufferView");
}

// Vulkan takes the range or the view, as the descriptor's type has it.
void write_descriptor(VkDevice device, VkDescriptorSet set, const Descriptor& descriptor,
                      const VkDescriptorBufferInfo& range, VkBufferView view) {
  VkWriteDescriptorSet write{
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, descriptor.binding->number, descriptor.item, 1,
      descriptor_type(*descriptor.binding)};
  write.pBufferInfo = &range;
  write.pTexelBufferView = &view;
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

bool reads_parameters(const Dispatch& dispatch, const Call& call) {
  return dispatch.indirect.buffers != Buffers::None || std::ranges::any_of(call.descriptors, [](const auto& each) {
           return each.binding->kind == Binding::Kind::Uniform && each.contents.empty();
         });
}

}  // namespace

Recording::Recording(Device& device, const std::vector<Step>& steps, const VulkanProgram& program, const Limits& limits,
                     BufferOf buffer_of)
    : steps_(steps), buffer_of_(std::move(buffer_of)) {
  const AddressOf address_of = [&](const Region& region) {
    return buffer_of_(region).address() + kGuardBytes + region.offset;
  };
  for (const Step& step : steps) {
    Launch& launch = launches_.emplace_back();
    const auto* dispatch = std::get_if<Dispatch>(&step.action);
    if (dispatch == nullptr) continue;
    launch.pipeline = &program.pipeline(step, limits);
    launch.call = match_arguments(step, launch.pipeline->needs(), limits, address_of);
    launch.reads_parameters = reads_parameters(*dispatch, launch.call);
  }
  create_descriptors(device, limits);
}

void Recording::create_descriptors(Device& device, const Limits& limits) {
  const auto room_for = [&](const Descriptor& descriptor) {
    const std::uint64_t alignment = std::max(limits.uniform_alignment, limits.storage_alignment);
    return divide_up(descriptor.contents.size(), alignment) * alignment;
  };
  std::uint32_t sets = 0;
  std::map<VkDescriptorType, std::uint32_t> counts;
  std::uint64_t uniform_bytes = 0;
  for (const Launch& launch : launches_) {
    if (launch.call.descriptors.empty()) continue;
    sets += static_cast<std::uint32_t>(launch.pipeline->set_layouts().size());
    for (const Descriptor& descriptor : launch.call.descriptors) {
      ++counts[descriptor_type(*descriptor.binding)];
      uniform_bytes += room_for(descriptor);
    }
  }
  if (sets == 0) return;
  pool_ = create_pool(device.handle(), sets, counts);
  if (uniform_bytes > 0) uniforms_.emplace(device, uniform_bytes);

  std::vector<std::byte> contents;
  for (std::size_t i = 0; i < launches_.size(); ++i) {
    Launch& launch = launches_[i];
    if (launch.call.descriptors.empty()) continue;
    launch.sets = allocate_sets(device.handle(), pool_.get(), *launch.pipeline);
    const bool robust = std::get<Dispatch>(steps_[i].action).shader.robust;
    for (const Descriptor& descriptor : launch.call.descriptors) {
      VkDescriptorBufferInfo range{};
      if (descriptor.contents.empty()) {
        const Buffer& buffer = buffer_of_(descriptor.region);
        range = {buffer.handle(), kGuardBytes + descriptor.region.offset,
                 bound_bytes(descriptor, buffer, robust, limits)};
      } else {
        range = {uniforms_->handle(), contents.size(), descriptor.contents.size()};
        contents.insert(contents.end(), descriptor.contents.begin(), descriptor.contents.end());
        contents.resize(range.offset + room_for(descriptor));
      }
      const Binding& binding = *descriptor.binding;
      VkBufferView view{};
      if (binding.has_texels()) view = views_.emplace_back(create_view(device.handle(), binding.texel, range)).get();
      write_descriptor(device.handle(), launch.sets.at(binding.set), descriptor, range, view);
    }
  }
  if (contents.empty()) return;
  device.submit([&](VkCommandBuffer commands) {
    for (std::uint64_t at = 0; at < contents.size(); at += kMaxUpdateBytes)
      vkCmdUpdateBuffer(commands, uniforms_->handle(), at, std::min(kMaxUpdateBytes, contents.size() - at),
                        &contents[at]);
    parameter_barrier(commands);
  });
}

void Recording::record(VkCommandBuffer commands) const {
  for (std::size_t step = 0; step < steps_.size(); ++step) {
    record_barrier(commands, step);
    record_action(commands, step);
  }
}

void Recording::record_barrier(VkCommandBuffer commands, std::size_t step) const {
  if (launches_[step].reads_parameters) {
    parameter_barrier(commands);
  } else if (steps_[step].barrier_before) {
    barrier(commands);
  }
}

void Recording::record_action(VkCommandBuffer commands, std::size_t step) const {
  std::visit([&](const auto& action) { this->record(commands, action, launches_[step]); }, steps_[step].action);
}

void Recording::record(VkCommandBuffer commands, const Fill& fill, const Launch& /*launch*/) const {
  VkBuffer target = buffer_of_(fill.target).handle();
  const std::uint64_t start = kGuardBytes + fill.target.offset;
  if (fill.pattern.size() == 1) return vkCmdFillBuffer(commands, target, start, fill.target.bytes, fill.pattern[0]);

  std::vector<std::uint32_t> words(kMaxUpdateBytes / 4 / fill.pattern.size() * fill.pattern.size());
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = fill.pattern[i % fill.pattern.size()];
  for (std::uint64_t at = 0; at < fill.target.bytes; at += 4 * words.size()) {
    vkCmdUpdateBuffer(commands, target, start + at, std::min<std::uint64_t>(4 * words.size(), fill.target.bytes - at),
                      words.data());
  }
}

void Recording::record(VkCommandBuffer commands, const Copy& copy, const Launch& /*launch*/) const {
  const VkBufferCopy region{kGuardBytes + copy.source.offset, kGuardBytes + copy.target.offset, copy.source.bytes};
  vkCmdCopyBuffer(commands, buffer_of_(copy.source).handle(), buffer_of_(copy.target).handle(), 1, &region);
}

void Recording::record(VkCommandBuffer commands, const Dispatch& dispatch, const Launch& launch) const {
  launch.pipeline->bind(commands, launch.call.push, launch.sets);
  if (dispatch.indirect.buffers != Buffers::None) {
    vkCmdDispatchIndirect(commands, buffer_of_(dispatch.indirect).handle(), kGuardBytes + dispatch.indirect.offset);
  } else {
    vkCmdDispatch(commands, static_cast<std::uint32_t>(dispatch.groups[0]),
                  static_cast<std::uint32_t>(dispatch.groups[1]), static_cast<std::uint32_t>(dispatch.groups[2]));
  }
}

void Recording::prime(Device& device) const {
  device.submit([&](VkCommandBuffer commands) {
    std::set<const Pipeline*> primed;
    for (const Launch& launch : launches_) {
      if (launch.pipeline == nullptr || !primed.insert(launch.pipeline).second) continue;
      launch.pipeline->bind(commands, launch.call.push, launch.sets);
      vkCmdDispatch(commands, 0, 1, 1);
      barrier(commands);
    }
  });
}

std::uint32_t Recording::registers() const {
  std::uint64_t most = 0;
  for (const Launch& launch : launches_) {
    if (launch.pipeline != nullptr) most = std::max(most, registers_in(launch.pipeline->figures()).value_or(0));
  }
  return static_cast<std::uint32_t>(most);
}

}  // namespace scanbench
