#include "shader/needs.h"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>
#include <string_view>

#include "problem/failure.h"

namespace scanbench {
namespace {

// SPIR-V numbers its subgroup capabilities in the order of Vulkan's feature bits.
constexpr std::array kSubgroupOperations{"basic",     "vote", "arithmetic", "ballot", "shuffle", "relative shuffle",
                                         "clustered", "quad"};

// The feature behind each of the other capabilities that a scan may have. Some need none, or none of their own.
const std::map<std::uint32_t, std::string> kFeatures{
    {spv::CapabilityMatrix, ""},
    {spv::CapabilityShader, ""},
    {spv::CapabilityPhysicalStorageBufferAddresses, "bufferDeviceAddress"},
    {spv::CapabilityAtomicFloat32AddEXT, ""},
    {spv::CapabilityAtomicFloat64AddEXT, ""},
    {spv::CapabilitySignedZeroInfNanPreserve, ""},
    {spv::CapabilitySampledBuffer, ""},
    {spv::CapabilityImageBuffer, ""},
    {spv::CapabilityImageQuery, ""},
    {spv::CapabilityStorageImageExtendedFormats, ""},
    {spv::CapabilityStorageImageReadWithoutFormat, "shaderStorageImageReadWithoutFormat"},
    {spv::CapabilityStorageImageWriteWithoutFormat, "shaderStorageImageWriteWithoutFormat"},
    {spv::CapabilityInt8, "shaderInt8"},
    {spv::CapabilityInt16, "shaderInt16"},
    {spv::CapabilityFloat16, "shaderFloat16"},
    {spv::CapabilityStorageBuffer8BitAccess, "storageBuffer8BitAccess"},
    {spv::CapabilityUniformAndStorageBuffer8BitAccess, "uniformAndStorageBuffer8BitAccess"},
    {spv::CapabilityStoragePushConstant8, "storagePushConstant8"},
    {spv::CapabilityStorageBuffer16BitAccess, "storageBuffer16BitAccess"},
    {spv::CapabilityUniformAndStorageBuffer16BitAccess, "uniformAndStorageBuffer16BitAccess"},
    {spv::CapabilityStoragePushConstant16, "storagePushConstant16"},
    {spv::CapabilityVariablePointers, "variablePointers"},
    {spv::CapabilityVariablePointersStorageBuffer, "variablePointersStorageBuffer"},
    {spv::CapabilityStorageBufferArrayDynamicIndexing, "shaderStorageBufferArrayDynamicIndexing"},
    {spv::CapabilityUniformBufferArrayDynamicIndexing, "shaderUniformBufferArrayDynamicIndexing"},
    {spv::CapabilityGroupNonUniformPartitionedNV, "VK_NV_shader_subgroup_partitioned"},
    {spv::CapabilityGroupNonUniformRotateKHR, "shaderSubgroupRotate"},
    {spv::CapabilityDotProduct, "shaderIntegerDotProduct"},
    {spv::CapabilityDotProductInputAll, ""},
    {spv::CapabilitySubgroupBallotKHR, "VK_EXT_shader_subgroup_ballot"},
    {spv::CapabilitySubgroupVoteKHR, "VK_EXT_shader_subgroup_vote"},
};

// The name of what the device lacks for a feature, or nothing. --limit can take some away.
std::string lacking(const std::string& feature, const Limits& limits) {
  const bool removed = feature == "shaderSubgroupExtendedTypes" && limits.subgroup_int64 == 0;
  return limits.features.contains(feature) && !removed ? "" : feature;
}

std::string lacking(std::uint32_t capability, const Limits& limits) {
  const std::uint32_t subgroup_bit = capability - spv::CapabilityGroupNonUniform;
  if (subgroup_bit < kSubgroupOperations.size()) {
    if ((limits.subgroup_operations >> subgroup_bit & 1) != 0) return {};
    return fmt::format("{} subgroup operations", kSubgroupOperations.at(subgroup_bit));
  }
  const auto unless = [](std::uint64_t present, const char* name) { return present != 0 ? "" : name; };
  switch (capability) {
    case spv::CapabilityInt64:
      return unless(limits.int64, "64-bit integers (shaderInt64)");
    case spv::CapabilityFloat64:
      return unless(limits.float64, "doubles (shaderFloat64)");
    case spv::CapabilityInt64Atomics:
      return unless(limits.int64_atomics, "64-bit atomics (shaderBufferInt64Atomics)");
    case spv::CapabilityVulkanMemoryModel:
    case spv::CapabilityVulkanMemoryModelDeviceScope:
      return unless(limits.memory_model, "the Vulkan memory model (vulkanMemoryModel)");
    default:
      if (kFeatures.contains(capability)) return lacking(kFeatures.at(capability), limits);
      throw Failure(Status::Unsupported,
                    "it needs SPIR-V capability {}, which scanbench does not enable; this build may be too old for it",
                    capability);
  }
}

void require_at_most(std::uint64_t needed, std::string_view what, std::uint64_t limit, std::string_view limit_name) {
  if (needed <= limit) return;
  throw Failure(Status::Unsupported, "it needs {} {}, and the device's limit ({}) is {}", needed, what, limit_name,
                limit);
}

void require_bindings(const Needs& needs, const Limits& limits) {
  using enum Binding::Kind;
  std::map<Binding::Kind, std::uint64_t> counts;
  for (const Binding& binding : needs.bindings) {
    if (!binding.used) continue;
    if (binding.kind == Other || binding.count == 0) {
      throw Failure(Status::Unsupported,
                    "the descriptor {} is no storage buffer, uniform block, texel buffer of 32-bit components, or "
                    "sized array of them",
                    binding.label());
    }
    require_at_most(std::uint64_t{binding.set} + 1, "descriptor sets", limits.descriptor_sets,
                    "maxBoundDescriptorSets");
    // Some drivers allocate for every number up to the highest.
    require_at_most(binding.number, "as a binding's number", UINT16_MAX, "as far as scanbench trusts it");
    require_at_most(binding.block.bytes, "bytes in a uniform block", limits.uniform_bytes, "maxUniformBufferRange");
    counts[binding.kind] += binding.count;
  }
  require_at_most(counts[Storage], "storage buffers", limits.storage_bindings, "maxPerStageDescriptorStorageBuffers");
  require_at_most(counts[Uniform], "uniform blocks", limits.uniform_bindings, "maxPerStageDescriptorUniformBuffers");
  require_at_most(counts[StorageTexels], "storage texel buffers", limits.storage_images,
                  "maxPerStageDescriptorStorageImages");
  require_at_most(counts[UniformTexels], "uniform texel buffers", limits.sampled_images,
                  "maxPerStageDescriptorSampledImages");
}

}  // namespace

std::string Binding::label() const {
  return fmt::format("{}(set {}, binding {})", names.empty() ? "" : '"' + names[0] + "\" ", set, number);
}

bool Needs::uses_subgroups() const {
  // Each of the others implies the basic one, so a compiler may leave that out.
  return capabilities.lower_bound(spv::CapabilityGroupNonUniform) !=
         capabilities.upper_bound(spv::CapabilityGroupNonUniformQuad);
}

void require_support(const Needs& needs, const Limits& limits) {
  const auto require = [&](const auto& wanted) {
    const std::string missing = lacking(wanted, limits);
    const bool is_new = missing == kMaximalReconvergence || missing == "shaderSubgroupRotate";
    if (!missing.empty())
      throw Failure(Status::Unsupported, "it needs {}, which the device lacks{}", missing,
                    is_new ? " (as does any, under validation layers from before 2024)" : "");
  };
  if (needs.vulkan_minor > limits.vulkan_minor) {
    throw Failure(Status::Unsupported, "it needs Vulkan 1.{}, which the device lacks", needs.vulkan_minor);
  }
  std::ranges::for_each(needs.capabilities, require);
  std::ranges::for_each(needs.features, require);
  if (needs.invocations == 0) throw Failure(Status::Unsupported, "its workgroup has no invocations");
  if (needs.invocations > limits.invocations) {
    throw Failure(Status::Unsupported,
                  "its workgroup has {} invocations, and the device's limit (maxComputeWorkGroupInvocations) is {}",
                  needs.invocations, limits.invocations);
  }
  require_at_most(needs.workgroup[1], "invocations along y", limits.workgroup_size_y, "maxComputeWorkGroupSize");
  require_at_most(needs.workgroup[2], "invocations along z", limits.workgroup_size_z, "maxComputeWorkGroupSize");
  require_at_most(needs.shared_bytes, "bytes of shared memory", limits.shared_bytes, "maxComputeSharedMemorySize");
  require_at_most(needs.push.bytes, "bytes of push constants", limits.push_bytes, "maxPushConstantsSize");
  require_bindings(needs, limits);
}

void require_subgroups(const Needs& needs, std::uint32_t size, const Limits& limits) {
  const bool pins = limits.min_subgroup_size < limits.max_subgroup_size;
  if (pins && needs.invocations > std::uint64_t{size} * limits.pinned_subgroups) {
    throw Failure(Status::Unsupported, "the device's limit (maxComputeWorkgroupSubgroups) is {} subgroups of {}",
                  limits.pinned_subgroups, size);
  }
}

std::string choose_entry(const Names& entries, const std::string& wanted) {
  if (wanted.empty() && entries.size() == 1) return entries[0];
  std::string entry = wanted.empty() ? "main" : wanted;
  if (std::ranges::count(entries, entry) > 0) return entry;
  if (entries.empty()) throw Failure(Status::CompileError, "it is not a compute shader");
  throw Failure(Status::CompileError, R"(it has no entry point "{}"; set `entry` to one of: {})", entry,
                joined(entries));
}

}  // namespace scanbench
