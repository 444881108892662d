#include "sanitizer/pointers.h"

#include <algorithm>

#include "problem/failure.h"
#include "sanitizer/values.h"

namespace scanbench::sanitizer {
namespace {

struct Chain {
  Id variable = 0;
  Operands indices;
};

std::optional<Chain> chain_of(const Editor& editor, Id pointer) {
  const Instruction& each = editor.definition(pointer);
  if (each.op == spv::OpVariable || each.op == spv::OpFunctionParameter) return Chain{pointer};
  if (each.op != spv::OpAccessChain && each.op != spv::OpInBoundsAccessChain && each.op != spv::OpCopyObject)
    return std::nullopt;
  auto chain = chain_of(editor, each.operands[0]);
  if (chain) chain->indices.insert(chain->indices.end(), each.operands.begin() + 1, each.operands.end());
  return chain;
}

Id pointee(const Editor& editor, Id pointer) { return editor.definition(editor.definition(pointer).type).operands[1]; }

// An index may be an integer of any width and sign.
Id as_word(Editor& editor, Id index) {
  const Id type = editor.definition(index).type;
  if (type == editor.uint_type()) return index;
  const bool is_word = editor.definition(type).operands[0] == 32;
  return editor.emit(is_word ? spv::OpBitcast : spv::OpSConvert, editor.uint_type(), {index});
}

Id pair_of(Editor& editor, Id low, Id high) {
  return editor.emit(spv::OpCompositeConstruct, editor.uint_type(2), {low, high});
}

Memory binding_of(const Editor& editor, Id variable) {
  return {.kind = Memory::Kind::Binding,
          .variable = variable,
          .set = editor.decoration(variable, spv::DecorationDescriptorSet).value_or(0),
          .binding = editor.decoration(variable, spv::DecorationBinding).value_or(0)};
}

Target shared_target(Editor& editor, Id pointer, const Chain& chain) {
  const Layout layout(editor, true);
  const Id uint = editor.uint_type();
  const Id zero = editor.constant(0);
  const bool is_zeroed = editor.definition(chain.variable).operands.size() > 1;
  Target target{{Memory::Kind::Shared, chain.variable, editor.text_of(chain.variable), is_zeroed}};

  Operands safe_chain{chain.variable};
  Id type = pointee(editor, chain.variable);
  std::uint32_t start = 0;
  Id offset = zero;
  Id bad_index = zero;
  Id bad_dimension = zero;
  for (const Id given : chain.indices) {
    std::uint32_t part = 0;
    if (editor.definition(type).op == spv::OpTypeStruct) {
      part = editor.constant_value(given);
      start += layout.part_offset(type, part);
      safe_chain.push_back(given);
    } else {
      const Dimension dimension{start, layout.part_offset(type, 1), layout.parts(type)};
      target.dimensions.push_back(dimension);
      const Id index = as_word(editor, given);
      const Id fits = editor.emit(spv::OpULessThan, editor.declare(spv::OpTypeBool, 0, {}),
                                  {index, editor.constant(dimension.length)});
      const Id number = editor.constant(static_cast<std::uint32_t>(target.dimensions.size()));
      bad_index = editor.emit(spv::OpSelect, uint, {fits, bad_index, index});
      bad_dimension = editor.emit(spv::OpSelect, uint, {fits, bad_dimension, number});
      safe_chain.push_back(editor.emit(spv::OpSelect, uint, {fits, index, zero}));
      const Id step = editor.emit(spv::OpIMul, uint, {safe_chain.back(), editor.constant(dimension.stride)});
      offset = editor.emit(spv::OpIAdd, uint, {offset, step});
    }
    type = layout.part_type(type, part);
  }
  offset = editor.emit(spv::OpIAdd, uint, {offset, editor.constant(start)});
  const Id is_inside = editor.emit(spv::OpIEqual, editor.declare(spv::OpTypeBool, 0, {}), {bad_dimension, zero});
  target.address = pair_of(editor, editor.emit(spv::OpSelect, uint, {is_inside, offset, bad_index}), bad_dimension);
  target.pointer =
      chain.indices.empty() ? pointer : editor.emit(spv::OpAccessChain, editor.definition(pointer).type, safe_chain);
  return target;
}

std::optional<Target> bound_target(Editor& editor, Id pointer, Chain chain, Id advance) {
  const Layout layout(editor, false);
  const Id uint = editor.uint_type();
  Id type = pointee(editor, chain.variable);
  Id item = editor.constant(0);
  if (editor.definition(type).op != spv::OpTypeStruct) {
    item = as_word(editor, chain.indices.at(0));
    chain.indices.erase(chain.indices.begin());
    type = layout.part_type(type, 0);
  }
  // Before SPIR-V 1.3, a storage buffer was a uniform with a decoration.
  if (storage_of(editor, pointer) == spv::StorageClassUniform && !editor.decoration(type, spv::DecorationBufferBlock))
    return std::nullopt;

  Target target{.memory = binding_of(editor, chain.variable), .pointer = pointer};
  std::uint32_t start = 0;
  Id offset = editor.constant(0);
  for (const Id given : chain.indices) {
    const spv::Op op = editor.definition(type).op;
    if (op == spv::OpTypeMatrix) return std::nullopt;
    const std::uint32_t part = op == spv::OpTypeStruct ? editor.constant_value(given) : 0;
    start += layout.part_offset(type, part);
    if (op != spv::OpTypeStruct) {
      const std::uint32_t stride = layout.part_offset(type, 1);
      target.dimensions.push_back({start, stride});
      offset =
          editor.emit(spv::OpFunctionCall, uint, {advance, offset, as_word(editor, given), editor.constant(stride)});
    }
    type = layout.part_type(type, part);
  }
  target.address = pair_of(editor, editor.emit(spv::OpIAdd, uint, {offset, editor.constant(start)}), item);
  return target;
}

}  // namespace

std::optional<spv::StorageClass> storage_of(const Editor& editor, Id value) {
  const Instruction& each = editor.definition(value);
  if (each.type == 0 || editor.definition(each.type).op != spv::OpTypePointer) return std::nullopt;
  return static_cast<spv::StorageClass>(editor.definition(each.type).operands[0]);
}

std::optional<Target> target_of(Editor& editor, Id pointer, Id advance) {
  const auto storage = storage_of(editor, pointer);
  if (storage == spv::StorageClassPhysicalStorageBuffer) {
    // A shader that may only store narrow types may not take the address of one.
    const auto words = Layout(editor, false).words_of(pointee(editor, pointer));
    if (!words || std::ranges::min(*words, {}, &Word::bytes).bytes < 4) return std::nullopt;
    return Target{.address = editor.emit(spv::OpBitcast, editor.uint_type(2), {pointer}), .pointer = pointer};
  }
  const auto chain = chain_of(editor, pointer);
  if (storage == spv::StorageClassWorkgroup) {
    if (!chain) throw Failure(Status::Unsupported, "it has variable pointers into shared memory");
    return shared_target(editor, pointer, *chain);
  }
  const auto kind = storage.value_or(spv::StorageClassMax);
  const bool is_bound = kind == spv::StorageClassStorageBuffer || kind == spv::StorageClassUniform;
  return is_bound && chain ? bound_target(editor, pointer, *chain, advance) : std::nullopt;
}

std::vector<OwnIndex> own_indices(Editor& editor, Id pointer) {
  const auto storage = storage_of(editor, pointer).value_or(spv::StorageClassMax);
  const auto chain = chain_of(editor, pointer);
  if (!chain || (storage != spv::StorageClassFunction && storage != spv::StorageClassPrivate)) return {};
  const Layout layout(editor, true);
  const Memory memory{Memory::Kind::Shared, chain->variable, editor.text_of(chain->variable)};
  std::vector<OwnIndex> indices;
  Id type = pointee(editor, chain->variable);
  for (const Id given : chain->indices) {
    const bool is_constant = editor.definition(given).op == spv::OpConstant;
    if (!is_constant) indices.push_back({memory, as_word(editor, given), layout.parts(type)});
    type = layout.part_type(type, is_constant ? editor.constant_value(given) : 0);
  }
  return indices;
}

Id variable_of_image(const Editor& editor, Id image) {
  const Instruction& each = editor.definition(image);
  if (each.op == spv::OpVariable) return image;
  const bool passes_it_on = each.op == spv::OpLoad || each.op == spv::OpImage || each.op == spv::OpCopyObject;
  const Id variable = passes_it_on ? variable_of_image(editor, each.operands[0]) : 0;
  return variable != 0 && editor.decoration(variable, spv::DecorationBinding) ? variable : 0;
}

std::optional<Target> texel_target(Editor& editor, Id image, Id index, Id advance, std::uint32_t texel_bytes) {
  const Id variable = variable_of_image(editor, image);
  if (variable == 0) return std::nullopt;
  const Id zero = editor.constant(0);
  const Id offset = editor.emit(spv::OpFunctionCall, editor.uint_type(),
                                {advance, zero, as_word(editor, index), editor.constant(texel_bytes)});
  return Target{binding_of(editor, variable), {{0, texel_bytes}}, pair_of(editor, offset, zero)};
}

}  // namespace scanbench::sanitizer
