#include "shader/needs.h"

#include <algorithm>
#include <array>
#include <span>
#include <spirv/unified1/spirv.hpp>

#include "scan/failure.h"

namespace scanbench {
namespace {

constexpr std::size_t kHeaderWords = 5;

struct Layout {
  std::uint64_t bytes = 0;
  std::uint64_t alignment = 1;
};

std::uint64_t round_up(std::uint64_t bytes, std::uint64_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

// Walks a module that shaderc made, so every id is defined before its use.
class Reader {
 public:
  void read(spv::Op op, std::span<const std::uint32_t> words) {
    switch (op) {
      case spv::OpCapability:
        needs.capabilities.insert(words[0]);
        break;
      case spv::OpExecutionMode:
        if (words[1] == spv::ExecutionModeLocalSize) needs.invocations = std::uint64_t{words[2]} * words[3] * words[4];
        break;
      case spv::OpDecorate:
        if (words[1] == spv::DecorationSpecId) constant_ids_[words[0]] = words[2];
        if (words[1] == spv::DecorationBinding || words[1] == spv::DecorationDescriptorSet)
          needs.has_descriptors = true;
        break;
      case spv::OpConstant:
      case spv::OpSpecConstant:
        values_[words[1]] = words[2];
        if (constant_ids_.contains(words[1])) needs.constants[constant_ids_[words[1]]] = words[2];
        break;
      case spv::OpVariable:
        if (words[2] != spv::StorageClassWorkgroup) break;
        needs.shared_bytes = round_up(needs.shared_bytes, layouts_[words[0]].alignment) + layouts_[words[0]].bytes;
        break;
      default:
        read_type(op, words);
    }
  }

  Needs needs;

 private:
  // Sizes by the std430 rules, which the specification gives as the most that shared variables may take.
  void read_type(spv::Op op, std::span<const std::uint32_t> words) {
    if (op == spv::OpTypeBool) layouts_[words[0]] = {4, 4};
    if (op == spv::OpTypeInt || op == spv::OpTypeFloat) layouts_[words[0]] = {words[1] / 8, words[1] / 8};
    if (op == spv::OpTypePointer) {
      layouts_[words[0]] = words[1] == spv::StorageClassWorkgroup ? layouts_[words[2]] : Layout{8, 8};
    }
    if (op == spv::OpTypeVector) {
      const std::uint64_t bytes = layouts_[words[1]].bytes * (words[2] == 3 ? 4 : words[2]);
      layouts_[words[0]] = {bytes, bytes};
    }
    if (op == spv::OpTypeArray || op == spv::OpTypeMatrix) {
      const Layout item = layouts_[words[1]];
      layouts_[words[0]] = {item.bytes * (op == spv::OpTypeArray ? values_[words[2]] : words[2]), item.alignment};
    }
    if (op == spv::OpTypeStruct) {
      Layout whole;
      for (const std::uint32_t id : words.subspan(1)) {
        const Layout member = layouts_[id];
        whole = {round_up(whole.bytes, member.alignment) + member.bytes, std::max(whole.alignment, member.alignment)};
      }
      layouts_[words[0]] = {round_up(whole.bytes, whole.alignment), whole.alignment};
    }
  }

  std::map<std::uint32_t, Layout> layouts_;
  std::map<std::uint32_t, std::uint32_t> values_;
  std::map<std::uint32_t, std::uint32_t> constant_ids_;
};

// SPIR-V numbers its subgroup capabilities in the order of Vulkan's feature bits.
constexpr std::array kSubgroupOperations{"basic",     "vote", "arithmetic", "ballot", "shuffle", "relative shuffle",
                                         "clustered", "quad"};

// The name of what the device lacks for a capability, or nothing.
std::string lacking(std::uint32_t capability, const Limits& limits) {
  const std::uint32_t subgroup_bit = capability - spv::CapabilityGroupNonUniform;
  if (subgroup_bit < kSubgroupOperations.size()) {
    if ((limits.subgroup_operations >> subgroup_bit & 1) != 0) return {};
    return fmt::format("{} subgroup operations", kSubgroupOperations.at(subgroup_bit));
  }
  const auto unless = [](std::uint64_t present, const char* name) { return present != 0 ? "" : name; };
  switch (capability) {
    case spv::CapabilityShader:
    case spv::CapabilityPhysicalStorageBufferAddresses:
    case spv::CapabilitySignedZeroInfNanPreserve:  // The contract asks for it only where it is present.
      return {};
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
      return fmt::format("SPIR-V capability {} (which the kernel contract does not enable)", capability);
  }
}

}  // namespace

bool Needs::uses_subgroups() const { return capabilities.contains(spv::CapabilityGroupNonUniform); }

Needs read_needs(const Spirv& spirv) {
  Reader reader;
  for (std::size_t at = kHeaderWords; at < spirv.size(); at += spirv[at] >> spv::WordCountShift) {
    reader.read(static_cast<spv::Op>(spirv[at] & spv::OpCodeMask),
                std::span(spirv).subspan(at + 1, (spirv[at] >> spv::WordCountShift) - 1));
  }
  return reader.needs;
}

void require_support(const Needs& needs, const Limits& limits) {
  for (const std::uint32_t capability : needs.capabilities) {
    const std::string missing = lacking(capability, limits);
    if (!missing.empty()) throw Failure(Status::Unsupported, "it needs {}, which the device lacks", missing);
  }
  if (needs.invocations > limits.invocations) {
    throw Failure(Status::Unsupported,
                  "its workgroup has {} invocations, and the device's limit (maxComputeWorkGroupInvocations) is {}",
                  needs.invocations, limits.invocations);
  }
  if (needs.shared_bytes > limits.shared_bytes) {
    throw Failure(Status::Unsupported,
                  "it needs {} bytes of shared memory, and the device's limit (maxComputeSharedMemorySize) is {}",
                  needs.shared_bytes, limits.shared_bytes);
  }
}

}  // namespace scanbench
