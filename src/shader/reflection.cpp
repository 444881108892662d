// Reads a shader's Needs through SPIRV-Cross.
#include <algorithm>
#include <cstring>
#include <spirv-tools/optimizer.hpp>
#include <unordered_map>

#include "problem/failure.h"
#include "shader/layout.h"

namespace scanbench {
namespace {

using spirv_cross::SPIRType;

constexpr std::uint32_t kSpirv14 = 0x10400;
constexpr std::uint32_t kSpirv16 = 0x10600;

Names entries_of(const Module& module) {
  Names names;
  for (const auto& entry : module.get_entry_points_and_stages()) {
    if (entry.execution_model == spv::ExecutionModelGLCompute) names.push_back(entry.name);
  }
  std::ranges::sort(names);
  return names;
}

void read_constants(const Module& module, Needs& needs) {
  for (const auto& [id, constant_id] : module.get_specialization_constants()) {
    const auto& constant = module.get_constant(id);
    Member type = scalar_layout(module.get_type(constant.constant_type));
    type.name = module.get_name(id);
    needs.constants[constant_id] = {type, type.bytes == 8 ? constant.scalar_u64() : constant.scalar()};
  }
}

void read_workgroup(const Module& module, Needs& needs) {
  const auto& entry = module.get_entry_point();
  const auto& size = entry.workgroup_size;
  needs.workgroup = {size.x, size.y, size.z};
  if (entry.flags.get(spv::ExecutionModeLocalSizeId)) {
    needs.features.insert("maintenance4");
    needs.workgroup = {module.evaluate_constant_u32(size.id_x), module.evaluate_constant_u32(size.id_y),
                       module.evaluate_constant_u32(size.id_z)};
  }
  // A constant that is marked as the workgroup's size overrides both.
  module.ir.for_each_typed_id<spirv_cross::SPIRConstant>([&](std::uint32_t id, const auto& constant) {
    if (!module.has_decoration(id, spv::DecorationBuiltIn)) return;
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      const std::uint32_t component = constant.specialization_constant_id(0, axis);
      needs.workgroup.at(axis) = component != 0 ? module.evaluate_constant_u32(component) : constant.scalar(0, axis);
    }
  });
  needs.invocations = capped_product(needs.workgroup[0] * needs.workgroup[1], needs.workgroup[2]);

  module.ir.for_each_typed_id<spirv_cross::SPIRVariable>([&](std::uint32_t id, const auto& variable) {
    const bool of_another_entry =
        module.ir.get_spirv_version() >= kSpirv14 &&
        std::ranges::none_of(entry.interface_variables, [&](std::uint32_t listed) { return listed == id; });
    if (variable.storage != spv::StorageClassWorkgroup || of_another_entry) return;
    const SPIRType& type = module.get_type(module.get_type(variable.basetype).parent_type);
    needs.shared_bytes = end_of_shared(module, type, needs.shared_bytes);
    if (variable.initializer != 0) needs.features.insert("shaderZeroInitializeWorkgroupMemory");
  });
}

// Such as shaderSharedInt64Atomics or shaderBufferFloat32AtomicAdd. Nothing for 32-bit integers.
std::string atomic_feature(const SPIRType& pointer, spv::Op op) {
  const char* place = pointer.storage == spv::StorageClassWorkgroup ? "Shared" : "Buffer";
  const bool is_float = scalar_layout(pointer).kind == Member::Kind::Float;
  if (!is_float && pointer.width == 32) return {};
  return fmt::format("shader{}{}{}Atomic{}", place, is_float ? "Float" : "Int", pointer.width,
                     op == spv::OpAtomicFAddEXT ? "Add" : "s");
}

// Notes the features that only instructions show. Returns the pointers whose array's length is asked for.
std::set<std::uint32_t> read_instructions(const Module& module, Needs& needs) {
  std::map<std::uint32_t, std::uint32_t> types;  // Of each value.
  std::map<std::uint32_t, spv::Op> atomics;      // By pointer. An addition needs the most.
  std::set<std::uint32_t> measured;
  module.ir.for_each_typed_id<spirv_cross::SPIRVariable>(
      [&](std::uint32_t id, const auto& variable) { types[id] = variable.basetype; });
  module.ir.for_each_typed_id<spirv_cross::SPIRFunction>([&](std::uint32_t id, const auto& /*function*/) {
    needs.functions.insert(split(module.get_name(id) + '(', '(')[0]);
  });
  module.ir.for_each_typed_id<spirv_cross::SPIRBlock>([&](std::uint32_t /*id*/, const auto& block) {
    for (const auto& instruction : block.ops) {
      const auto op = static_cast<spv::Op>(instruction.op);
      const std::uint32_t* words = module.stream(instruction);
      bool has_result = false;
      bool has_type = false;
      spv::HasResultAndType(op, &has_result, &has_type);
      if (has_type) types[words[1]] = words[0];
      if (op == spv::OpArrayLength) measured.insert(words[2]);
      if ((op >= spv::OpAtomicLoad && op <= spv::OpAtomicXor) || op == spv::OpAtomicFAddEXT)
        atomics[words[has_type ? 2 : 0]] = op;
      if (op >= spv::OpGroupNonUniformElect && op <= spv::OpGroupNonUniformQuadSwap) {
        const SPIRType& type = module.get_type(words[0]);
        if (scalar_layout(type).bytes != 4 && type.basetype != SPIRType::Double)
          needs.features.insert("shaderSubgroupExtendedTypes");
      }
    }
  });
  for (const auto& [pointer, op] : atomics) {
    if (types.contains(pointer)) needs.features.insert(atomic_feature(module.get_type(types[pointer]), op));
  }
  needs.features.erase("");
  return measured;
}

// The host chooses the format where the shader names none, and for a scan that is one component. 0 for a narrow format.
std::uint64_t texel_bytes(spv::ImageFormat format) {
  switch (format) {
    case spv::ImageFormatUnknown:
    case spv::ImageFormatR32ui:
    case spv::ImageFormatR32i:
    case spv::ImageFormatR32f:
      return 4;
    case spv::ImageFormatRg32ui:
    case spv::ImageFormatRg32i:
    case spv::ImageFormatRg32f:
      return 8;
    case spv::ImageFormatRgba32ui:
    case spv::ImageFormatRgba32i:
    case spv::ImageFormatRgba32f:
      return 16;
    default:
      return 0;
  }
}

// By glslang, DXC, Slang, or ourselves.
bool is_name_of_loose_block(const std::string& name) {
  return name == "$Global" || name == "$Globals" || name == "globalParams" || name.starts_with(kLooseBlockPrefix);
}

Binding read_binding(const Module& module, const spirv_cross::Resource& resource, Binding::Kind kind) {
  Binding binding{module.get_decoration(resource.id, spv::DecorationDescriptorSet),
                  module.get_decoration(resource.id, spv::DecorationBinding), kind};
  const SPIRType& type = module.get_type(resource.type_id);
  const SPIRType& block = module.get_type(resource.base_type_id);
  if (!type.array.empty()) binding.count = array_length(module, type);

  binding.names = {module.get_name(resource.id), module.get_name(block.self)};
  if (block.member_types.size() == 1) {
    // Without a variable's name, the member's is the one that the code uses.
    binding.names.insert(
        binding.names[0].empty() && kind == Binding::Kind::Storage ? binding.names.begin() : binding.names.end(),
        module.get_member_name(block.self, 0));
  }
  std::erase(binding.names, "");
  std::erase_if(binding.names, [](const std::string& name) { return name.starts_with("scanbench_counters"); });
  if (binding.has_texels()) {
    binding.texel = scalar_layout(module.get_type(block.image.type));
    binding.texel.bytes = binding.texel.bytes == 4 ? texel_bytes(block.image.format) : 0;
    if (block.image.dim != spv::DimBuffer || binding.texel.bytes == 0) binding.kind = Binding::Kind::Other;
  }
  if (kind == Binding::Kind::Other || block.member_types.empty()) return binding;

  if (kind == Binding::Kind::Uniform) {
    binding.block = block_layout(module, resource);
    binding.least_bytes = binding.block.bytes;
    binding.is_loose = std::ranges::any_of(binding.names, is_name_of_loose_block);
    if (binding.is_loose) binding.names.insert(binding.names.begin(), "$Global");
  } else {
    // A closing array may be declared longer than it is used.
    const auto last = static_cast<std::uint32_t>(block.member_types.size() - 1);
    binding.least_bytes = module.get_type(block.member_types[last]).array.empty()
                              ? module.get_declared_struct_size(block)
                              : module.type_struct_member_offset(block, last);
    const bool has_array =
        std::ranges::any_of(block.member_types, [&](auto id) { return !module.get_type(id).array.empty(); });
    if (!has_array && module.only_loads(resource.id)) binding.block = block_layout(module, resource);
  }
  return binding;
}

// Several variables may be views of one descriptor.
void add_binding(std::vector<Binding>& bindings, Binding binding) {
  const auto place = [](const Binding& each) { return std::tuple(each.set, each.number, each.kind); };
  const auto at = std::ranges::lower_bound(bindings, place(binding), {}, place);
  if (at == bindings.end() || place(*at) != place(binding)) {
    bindings.insert(at, std::move(binding));
    return;
  }
  if (binding.used && !at->used) std::swap(*at, binding);
  at->names.insert(at->names.end(), binding.names.begin(), binding.names.end());
  at->aliased = true;
  if (at->kind == Binding::Kind::Storage) at->block = {};
  at->asks_length = at->asks_length || binding.asks_length;
}

void read_resources(const Module& module, const std::set<std::uint32_t>& measured, Needs& needs) {
  const auto resources = module.get_shader_resources();
  const auto active = module.get_active_interface_variables();
  const bool measures_any = std::ranges::any_of(
      measured, [&](std::uint32_t id) { return module.ir.ids[id].get_type() != spirv_cross::TypeVariable; });
  const auto add = [&](const auto& list, Binding::Kind kind) {
    for (const auto& resource : list) {
      Binding binding = read_binding(module, resource, kind);
      binding.used = active.contains(resource.id);
      binding.asks_length = measures_any || measured.contains(resource.id) ||
                            (binding.has_texels() && needs.capabilities.contains(spv::CapabilityImageQuery));
      add_binding(needs.bindings, std::move(binding));
    }
  };
  add(resources.storage_buffers, Binding::Kind::Storage);
  add(resources.uniform_buffers, Binding::Kind::Uniform);
  add(resources.storage_images, Binding::Kind::StorageTexels);
  add(resources.sampled_images, Binding::Kind::UniformTexels);
  add(resources.separate_images, Binding::Kind::UniformTexels);
  add(resources.separate_samplers, Binding::Kind::Other);
  add(resources.acceleration_structures, Binding::Kind::Other);
  for (const auto& block : resources.push_constant_buffers) {
    if (active.contains(block.id) || needs.push.parts.empty()) needs.push = block_layout(module, block);
  }
}

Needs read_module(Module& module, Needs needs) {
  module.set_entry_point(needs.entry, spv::ExecutionModelGLCompute);
  for (const auto capability : module.get_declared_capabilities()) needs.capabilities.insert(capability);
  const std::uint32_t version = module.ir.get_spirv_version();
  needs.vulkan_minor = version >= kSpirv16 ? 3 : version >= kSpirv14 ? 2 : 1;
  if (module.get_entry_point().flags.get(spv::ExecutionModeSubgroupUniformControlFlowKHR))
    needs.features.insert("shaderSubgroupUniformControlFlow");
  read_workgroup(module, needs);
  read_resources(module, read_instructions(module, needs), needs);
  return needs;
}

template <typename Read>
auto reflecting(Read read) {
  try {
    return read();
  } catch (const spirv_cross::CompilerError& error) {
    throw Failure(Status::CompileError, "SPIRV-Cross cannot read it: {}", error.what());
  }
}

}  // namespace

Spirv frozen(const Spirv& spirv, const Specialization& specialization) {
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> values;
  for (const auto& [id, bytes] : specialization) {
    values[id].resize((bytes.size() + 3) / 4);
    std::memcpy(values[id].data(), bytes.data(), bytes.size());
  }
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
  optimizer.SetMessageConsumer([](auto /*level*/, auto /*source*/, auto /*position*/, auto /*message*/) {});
  optimizer.RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(values))
      .RegisterPass(spvtools::CreateFreezeSpecConstantValuePass())
      .RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
  Spirv result;
  if (!optimizer.Run(spirv.data(), spirv.size(), &result, spvtools::ValidatorOptions(), true))
    throw Failure(Status::CompileError, "its specialization constants cannot be worked out");
  return result;
}

Names entry_points(const Spirv& spirv) {
  return reflecting([&] { return entries_of(Module(spirv)); });
}

Needs read_needs(const Spirv& spirv, const std::string& entry, const Specialization& specialization) {
  return reflecting([&] {
    Module module(spirv);
    Needs needs{choose_entry(entries_of(module), entry)};
    read_constants(module, needs);
    if (specialization.empty() && module.ir.ids_for_type[spirv_cross::TypeConstantOp].empty())
      return read_module(module, needs);
    Module specialized(frozen(spirv, specialization));
    return read_module(specialized, needs);
  });
}

}  // namespace scanbench
