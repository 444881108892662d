#include "backend/vulkan/harness_shader.h"

#include <algorithm>
#include <array>
#include <bit>

#include "platform/system.h"
#include "shader/arguments.h"

namespace scanbench {
namespace {

CompiledShader compile_for_harness(const char* file, std::uint32_t subgroup_size, const Limits& limits) {
  const Macros macros{{"CLAIMED", subgroup_size}, {"DESCRIPTORS", limits.device_addresses == 0}};
  const Spirv spirv =
      compile_shader(resources_folder() / "shaders", file, macros, {.vulkan_minor = limits.vulkan_minor});
  return {spirv, read_needs(spirv)};
}

// Quads, result and source. None is null: lavapipe loads from a uniform address even in a branch that is never taken.
std::array<Place, 3> places_in(const HarnessJob& job) {
  const Place result{job.result, 0};
  const Place quads = job.quads.buffer != nullptr ? job.quads : result;
  return {quads, result, job.source.buffer != nullptr ? job.source : quads};
}

}  // namespace

HarnessShader::HarnessShader(Device& device, const char* file, std::uint32_t subgroup_size)
    : device_(device), pipeline_(device, compile_for_harness(file, subgroup_size, device.limits()), subgroup_size) {}

// A binding may be shorter than a buffer.
void HarnessShader::record(VkCommandBuffer commands, HarnessJob job) const {
  const Limits& limits = device_.limits();
  const bool is_bound = limits.device_addresses == 0 && job.unit_bytes > 0;
  const std::uint64_t most = is_bound ? std::bit_floor(limits.binding_bytes) / job.unit_bytes : job.count;
  for (; job.count > most; job.count -= most) {
    HarnessJob part = job;
    part.count = most;
    dispatch(commands, part);
    barrier(commands);
    for (Place* place : {&job.quads, &job.source}) place->offset += most * job.unit_bytes;
  }
  dispatch(commands, job);
}

void HarnessShader::dispatch(VkCommandBuffer commands, const HarnessJob& job) const {
  const auto address = [](Place place) { return static_cast<std::int64_t>(place.buffer->address() + place.offset); };
  const auto [quads, result, source] = places_in(job);
  const Arguments push{{"quads", address(quads)},
                       {"result", address(result)},
                       {"source", address(source)},
                       {"count", static_cast<std::int64_t>(job.count)},
                       {"reads_source", std::int64_t{job.source.buffer != nullptr}},
                       {"skip", static_cast<std::int64_t>(job.skip)},
                       {"source_skip", static_cast<std::int64_t>(job.source_skip)},
                       {"period", static_cast<std::int64_t>(job.period)}};
  std::vector<VkDescriptorSet> sets;
  if (device_.limits().device_addresses == 0) sets.push_back(set_for(job));
  pipeline_.bind(commands, pack(pipeline_.needs().push, push, {}, "the job"), sets);
  vkCmdDispatch(commands, static_cast<std::uint32_t>(std::min(job.workgroups, device_.limits().workgroups)), 1, 1);
}

VkDescriptorSet HarnessShader::set_for(const HarnessJob& job) const {
  const auto places = places_in(job);
  VkDescriptorSet set = device_.passing_set(pipeline_.set_layouts().at(0), places.size());
  for (const Binding& binding : pipeline_.needs().bindings) {
    if (!binding.used) continue;
    const auto [buffer, offset] = places.at(binding.number);
    const VkDescriptorBufferInfo range{buffer->handle(), offset,
                                       std::min(buffer->bytes() - offset, device_.limits().binding_bytes)};
    const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set,   binding.number, 0, 1,
                                     VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,      nullptr, &range};
    vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
  }
  return set;
}

}  // namespace scanbench
