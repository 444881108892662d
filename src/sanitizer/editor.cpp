#include "sanitizer/editor.h"

#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <spirv-tools/libspirv.hpp>

#include "base/names.h"
#include "problem/failure.h"

namespace scanbench::sanitizer {
namespace {

constexpr std::uint32_t kVersionWithSubgroups = 0x10300;
constexpr std::uint32_t kVersionWithFullInterface = 0x10400;  // Before it, an entry point lists only its inputs.

spv_result_t add_parsed(void* list, const spv_parsed_instruction_t* parsed) {
  Instruction each{static_cast<spv::Op>(parsed->opcode), parsed->type_id, parsed->result_id};
  const std::size_t first = 1 + (each.type != 0 ? 1 : 0) + (each.id != 0 ? 1 : 0);
  each.operands.assign(parsed->words + first, parsed->words + parsed->num_words);
  for (std::size_t i = 0; i < parsed->num_operands; ++i) {
    const spv_operand_type_t kind = parsed->operands[i].type;
    if (kind == SPV_OPERAND_TYPE_ID || kind == SPV_OPERAND_TYPE_SCOPE_ID ||
        kind == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID)
      each.ids.push_back(parsed->operands[i].offset - first);
  }
  static_cast<std::vector<Instruction>*>(list)->push_back(std::move(each));
  return SPV_SUCCESS;
}

std::vector<Instruction> parse(const Spirv& spirv) {
  std::vector<Instruction> all;
  const spvtools::Context context(SPV_ENV_VULKAN_1_3);
  if (spvBinaryParse(context.CContext(), &all, spirv.data(), spirv.size(), nullptr, add_parsed, nullptr) != SPV_SUCCESS)
    throw Failure(Status::Unsupported, "its SPIR-V is newer than this build's SPIRV-Tools");
  return all;
}

std::string text_at(const Instruction& each, std::size_t operand) {
  return reinterpret_cast<const char*>(&each.operands.at(operand));
}

Operands signature(const Instruction& each) {
  Operands words{static_cast<std::uint32_t>(each.op), each.type};
  words.insert(words.end(), each.operands.begin(), each.operands.end());
  return words;
}

// Two of these with the same operands may still differ, by their decorations.
bool has_identity(spv::Op op) {
  return op == spv::OpVariable || op == spv::OpTypeStruct || op == spv::OpTypeArray || op == spv::OpTypeRuntimeArray;
}

void append(Spirv& spirv, const Instruction& each) {
  if (each.op == spv::OpLine || each.op == spv::OpNoLine) return;
  const std::size_t start = spirv.size();
  spirv.push_back(each.op);
  if (each.type != 0) spirv.push_back(each.type);
  if (each.id != 0) spirv.push_back(each.id);
  spirv.insert(spirv.end(), each.operands.begin(), each.operands.end());
  spirv[start] |= static_cast<std::uint32_t>(spirv.size() - start) << spv::WordCountShift;
}

}  // namespace

Editor::Editor(const Spirv& spirv, const std::string& entry)
    : version_(std::max(spirv.at(1), kVersionWithSubgroups)), bound_(spirv.at(3)) {
  for (Instruction& each : parse(spirv)) sort_in(std::move(each), entry);
}

void Editor::sort_in(Instruction each, const std::string& entry) {
  if (each.id != 0) definitions_[each.id] = each;
  if (each.op == spv::OpFunction || !code.empty()) return code.push_back(std::move(each));
  switch (each.op) {
    case spv::OpCapability:
    case spv::OpExtension:
    case spv::OpExtInstImport:
    case spv::OpMemoryModel:
      return head_.push_back(std::move(each));
    case spv::OpEntryPoint:
      if (each.operands[0] == spv::ExecutionModelGLCompute && text_at(each, 2) == entry) entry_ = std::move(each);
      return;
    case spv::OpExecutionMode:
    case spv::OpExecutionModeId:
      if (each.operands[0] == entry_function()) modes_.push_back(std::move(each));
      return;
    case spv::OpString:
      texts_[each.id] = text_at(each, 0);
      return;
    case spv::OpName:
      texts_[each.operands[0]] = text_at(each, 1);
      return;
    case spv::OpSource:
    case spv::OpSourceContinued:
    case spv::OpSourceExtension:
    case spv::OpMemberName:
    case spv::OpModuleProcessed:
      return;
    case spv::OpDecorate:
    case spv::OpMemberDecorate:
    case spv::OpDecorateId:
    case spv::OpDecorateString:
    case spv::OpMemberDecorateString:
      return annotations_.push_back(std::move(each));
    default:
      return add_global(each);
  }
}

Spirv Editor::words() const {
  Spirv spirv{spv::MagicNumber, version_, 0, bound_, 0};
  for (const Instruction& each : head_) append(spirv, each);
  append(spirv, entry_);
  for (const auto* section : {&modes_, &annotations_, &globals_, &code}) {
    for (const Instruction& each : *section) append(spirv, each);
  }
  return spirv;
}

const Instruction& Editor::definition(Id id) const { return definitions_.at(id); }

std::uint32_t Editor::constant_value(Id id) const {
  const Instruction& each = definition(id);
  if (each.op == spv::OpConstantNull) return 0;
  if (each.op != spv::OpConstant) throw Failure(Status::Unsupported, "one of its constants cannot be worked out");
  return each.operands[0];
}

bool Editor::is_null(Id id) const {
  if (!definitions_.contains(id)) return false;
  const Instruction& each = definition(id);
  return each.op == spv::OpConstantNull || (each.op == spv::OpConstant && std::ranges::max(each.operands) == 0);
}

std::string Editor::text_of(Id id) const { return texts_.contains(id) ? texts_.at(id) : ""; }

std::optional<std::uint32_t> Editor::decoration(Id id, spv::Decoration kind,
                                                std::optional<std::uint32_t> member) const {
  const std::size_t at = member ? 2 : 1;
  for (const Instruction& each : annotations_) {
    const Operands& words = each.operands;
    if (each.op != (member ? spv::OpMemberDecorate : spv::OpDecorate) || words[0] != id || words[at] != kind) continue;
    if (!member || words[1] == *member) return words.size() > at + 1 ? words[at + 1] : 0;
  }
  return std::nullopt;
}

bool Editor::has_any(spv::Decoration kind) const {
  return std::ranges::any_of(annotations_, [&](const Instruction& each) {
    return each.operands[each.op == spv::OpMemberDecorate ? 2 : 1] == kind;
  });
}

void Editor::add_global(const Instruction& each) {
  globals_.push_back(each);
  if (each.id == 0) return;
  definitions_[each.id] = each;
  declared_.try_emplace(signature(each), each.id);
}

Id Editor::declare(spv::Op op, Id type, const Operands& operands) {
  const Operands key = signature({op, type, 0, operands});
  if (!declared_.contains(key)) add_global({op, type, new_id(), operands});
  return declared_.at(key);
}

Id Editor::uint_type(std::uint32_t components) {
  const Id scalar = declare(spv::OpTypeInt, 0, {32, 0});
  return components == 1 ? scalar : declare(spv::OpTypeVector, 0, {scalar, components});
}

Id Editor::emit(spv::Op op, Id type, Operands operands) {
  return code.emplace_back(Instruction{op, type, type != 0 ? new_id() : 0, std::move(operands)}).id;
}

void Editor::add_to_interface(Id variable) {
  const bool is_input = definition(variable).operands[0] == spv::StorageClassInput;
  const auto is_it = [&](std::size_t operand) { return entry_.operands[operand] == variable; };
  if ((is_input || version_ >= kVersionWithFullInterface) && std::ranges::none_of(entry_.ids, is_it))
    entry_.operands.push_back(variable);
}

// An entry point may have one variable for each built-in, so it uses the shader's own if there is one.
Id Editor::load_built_in(spv::BuiltIn which, std::uint32_t components) {
  const Id wanted = uint_type(components);
  Id variable = 0;
  for (const std::size_t operand : entry_.ids) {
    if (decoration(entry_.operands[operand], spv::DecorationBuiltIn) == which) variable = entry_.operands[operand];
  }
  if (variable == 0) {
    const Id pointer = declare(spv::OpTypePointer, 0, {spv::StorageClassInput, wanted});
    variable = new_id();
    add_global({spv::OpVariable, pointer, variable, {spv::StorageClassInput}});
    annotations_.push_back({spv::OpDecorate, 0, 0, {variable, spv::DecorationBuiltIn, which}});
    add_to_interface(variable);
  }
  const Id type = definition(definition(variable).type).operands[1];
  const Id value = emit(spv::OpLoad, type, {variable});
  return type == wanted ? value : emit(spv::OpBitcast, wanted, {value});
}

void Editor::require(spv::Capability capability) {
  const Instruction wanted{spv::OpCapability, 0, 0, {capability}};
  if (std::ranges::count(head_, signature(wanted), signature) == 0) head_.insert(head_.begin(), wanted);
}

std::map<std::string, Id> Editor::splice(const Editor& library, std::uint32_t binding) {
  std::map<Id, Id> ids;
  const auto moved = [&](Instruction each) {
    const auto move = [&](Id& id) { id = id == 0 ? 0 : ids.contains(id) ? ids[id] : (ids[id] = new_id()); };
    move(each.type);
    move(each.id);
    for (const std::size_t operand : each.ids) move(each.operands[operand]);
    return each;
  };
  for (const Instruction& each : library.head_) {
    if (each.op == spv::OpExtInstImport) head_.insert(head_.end() - 1, moved(each));
  }
  for (const Instruction& original : library.globals_) {
    const Instruction each = moved(original);
    if (has_identity(each.op)) add_global(each);
    if (!has_identity(each.op)) ids[original.id] = declare(each.op, each.type, each.operands);
    if (each.op == spv::OpVariable) add_to_interface(each.id);
  }
  for (const Instruction& original : library.annotations_) {
    Instruction& each = annotations_.emplace_back(moved(original));
    if (each.op == spv::OpDecorate && each.operands[1] == spv::DecorationBinding) each.operands[2] = binding;
  }

  std::map<std::string, Id> functions;
  Id function = 0;
  for (const Instruction& each : library.code) {
    if (each.op == spv::OpFunction) function = each.id;
    if (function == library.entry_function()) continue;
    code.push_back(moved(each));
    if (each.op == spv::OpFunction) functions[split(library.text_of(function), '(').at(0)] = code.back().id;
  }
  return functions;
}

}  // namespace scanbench::sanitizer
