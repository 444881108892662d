#include "shader/layout.h"

#include <algorithm>

#include "plan/plan.h"

namespace scanbench {
namespace {

using spirv_cross::SPIRType;

// A larger block is over every limit, so its parts are not listed.
constexpr std::uint64_t kLargestBlockBytes = std::uint64_t{1} << 20;

// An array of pointers is marked as a pointer too.
bool is_address(const Module& module, const SPIRType& type) {
  return type.pointer && type.pointer_depth > module.get_type(type.parent_type).pointer_depth;
}

struct Extent {
  std::uint64_t bytes = 0;
  std::uint64_t alignment = 1;
};

std::uint64_t round_up(std::uint64_t bytes, std::uint64_t alignment) { return divide_up(bytes, alignment) * alignment; }

// By the std430 rules, which the specification gives as the most that shared variables may take.
Extent shared_extent(const Module& module, const SPIRType& type) {
  if (is_address(module, type)) return {8, 8};
  if (!type.array.empty()) {
    const Extent item = shared_extent(module, module.get_type(type.parent_type));
    return {capped_product(item.bytes, array_length(module, type)), item.alignment};
  }
  if (type.basetype != SPIRType::Struct) {
    const std::uint64_t column = scalar_layout(type).bytes * (type.vecsize == 3 ? 4 : type.vecsize);
    return {column * type.columns, column};
  }
  Extent whole;
  for (const auto id : type.member_types) {
    const Extent member = shared_extent(module, module.get_type(id));
    whole = {round_up(whole.bytes, member.alignment) + member.bytes, std::max(whole.alignment, member.alignment)};
  }
  return {round_up(whole.bytes, whole.alignment), whole.alignment};
}

// The distances between a matrix's columns, and between the components of one. Zero where they are packed.
struct Strides {
  std::uint64_t column = 0;
  std::uint64_t component = 0;
};

Member lay_out(const Module& module, std::uint32_t type_id, std::uint64_t offset, Strides strides) {
  const SPIRType& type = module.get_type(type_id);
  if (is_address(module, type)) return {"", Member::Kind::Address, offset, 8};

  Member member{"", Member::Kind::Group, offset};
  const auto repeat = [&](std::uint32_t count, std::uint64_t stride) {
    for (std::uint32_t i = 0; i < count; ++i)
      member.parts.push_back(lay_out(module, type.parent_type, offset + i * stride, strides));
  };
  if (!type.array.empty()) {
    repeat(array_length(module, type), module.get_decoration(type_id, spv::DecorationArrayStride));
  } else if (type.basetype == SPIRType::Struct) {
    for (std::uint32_t i = 0; i < type.member_types.size(); ++i) {
      const bool has_matrix = module.has_member_decoration(type.self, i, spv::DecorationMatrixStride);
      const std::uint64_t stride = has_matrix ? module.type_struct_member_matrix_stride(type, i) : 0;
      const bool by_rows = module.has_member_decoration(type.self, i, spv::DecorationRowMajor);
      member.parts.push_back(lay_out(module, type.member_types[i], offset + module.type_struct_member_offset(type, i),
                                     by_rows ? Strides{0, stride} : Strides{stride, 0}));
      member.parts.back().name = module.get_member_name(type.self, i);
    }
  } else if (type.columns > 1) {
    repeat(type.columns, strides.column != 0 ? strides.column : type.width / 8);
  } else if (type.vecsize > 1) {
    repeat(type.vecsize, strides.component != 0 ? strides.component : type.width / 8);
  } else {
    member = scalar_layout(type);
    member.offset = offset;
  }
  for (const Member& part : member.parts) member.bytes = std::max(member.bytes, part.offset + part.bytes - offset);
  return member;
}

}  // namespace

// The library's own get_active_buffer_ranges stops at the first pointer arithmetic, of which Slang makes much.
std::set<std::uint32_t> Module::members_used(std::uint32_t variable) const {
  struct Finder final : OpcodeHandler {
    Finder(const Module& in, std::uint32_t of) : module(in), block(of) {}

    bool handle(spv::Op op, const std::uint32_t* words, std::uint32_t count) override {
      if (count < 3 || words[2] != block) return true;
      if (count > 3 && (op == spv::OpAccessChain || op == spv::OpInBoundsAccessChain))
        members.insert(module.get_constant(words[3]).scalar());
      is_loaded_whole = is_loaded_whole || op == spv::OpLoad;
      return true;
    }

    const Module& module;
    std::uint32_t block;
    std::set<std::uint32_t> members;
    bool is_loaded_whole = false;
  } finder(*this, variable);
  traverse_all_reachable_opcodes(get<spirv_cross::SPIRFunction>(ir.default_entry_point), finder);
  return finder.is_loaded_whole ? std::set<std::uint32_t>() : finder.members;
}

bool Module::only_loads(std::uint32_t variable) const {
  struct Finder final : OpcodeHandler {
    bool handle(spv::Op op, const std::uint32_t* words, std::uint32_t count) override {
      if ((op == spv::OpAccessChain || op == spv::OpInBoundsAccessChain) && pointers.contains(words[2]))
        pointers.insert(words[1]);
      const bool is_atomic = (op > spv::OpAtomicStore && op <= spv::OpAtomicXor) || op == spv::OpAtomicFAddEXT;
      if (op == spv::OpStore || op == spv::OpAtomicStore || op == spv::OpCopyMemory)
        return !pointers.contains(words[0]);
      if (is_atomic || op == spv::OpFunctionCall)
        return std::none_of(words + 2, words + count, [&](std::uint32_t id) { return pointers.contains(id); });
      return true;
    }

    std::set<std::uint32_t> pointers;
  } finder;
  finder.pointers = {variable};
  return traverse_all_reachable_opcodes(get<spirv_cross::SPIRFunction>(ir.default_entry_point), finder);
}

std::uint64_t capped_product(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > kHugeSize / b ? kHugeSize : a * b;
}

std::uint32_t array_length(const Module& module, const SPIRType& array) {
  return array.array_size_literal.back() ? array.array.back() : module.evaluate_constant_u32(array.array.back());
}

std::uint64_t end_of_shared(const Module& module, const SPIRType& type, std::uint64_t start) {
  const Extent extent = shared_extent(module, type);
  return std::min(kHugeSize, round_up(start, extent.alignment) + extent.bytes);
}

Member scalar_layout(const SPIRType& type) {
  switch (type.basetype) {
    case SPIRType::Boolean:
      return {"", Member::Kind::Unsigned, 0, 4};
    case SPIRType::SByte:
    case SPIRType::Short:
    case SPIRType::Int:
    case SPIRType::Int64:
      return {"", Member::Kind::Signed, 0, type.width / 8};
    case SPIRType::Half:
    case SPIRType::Float:
    case SPIRType::Double:
      return {"", Member::Kind::Float, 0, type.width / 8};
    default:
      return {"", Member::Kind::Unsigned, 0, std::max(type.width / 8, 1U)};
  }
}

Member block_layout(const Module& module, const spirv_cross::Resource& block) {
  const SPIRType& type = module.get_type(block.base_type_id);
  if (type.member_types.empty()) return {};
  const std::uint64_t packed_bytes = shared_extent(module, type).bytes;
  if (packed_bytes > kLargestBlockBytes) return {"", Member::Kind::Group, 0, packed_bytes};

  Member layout = lay_out(module, block.base_type_id, 0, {});
  if (module.get_type(block.type_id).array.empty()) {
    const auto members = module.members_used(block.id);
    for (Member& part : layout.parts)
      part.used = members.empty() && module.get_active_interface_variables().contains(block.id);
    for (const std::uint32_t index : members) layout.parts.at(index).used = true;
  }

  // Some compilers wrap the author's struct in a block of their own.
  const SPIRType& first = module.get_type(type.member_types[0]);
  if (layout.parts.size() == 1 && first.basetype == SPIRType::Struct && first.array.empty() && !first.pointer) {
    const Member wrapped = layout.parts[0];
    layout.parts = wrapped.parts;
    for (Member& part : layout.parts) part.used = wrapped.used;
  }
  return layout;
}

}  // namespace scanbench
