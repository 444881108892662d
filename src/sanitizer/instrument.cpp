#include "sanitizer/instrument.h"

#include <algorithm>
#include <set>
#include <spirv-tools/optimizer.hpp>
#include <utility>

#include "platform/system.h"
#include "problem/failure.h"
#include "sanitizer/pointers.h"
#include "sanitizer/values.h"

namespace scanbench::sanitizer {
namespace {

constexpr std::size_t kMostSites = 1 << 16;  // An event has 16 bits for its site.

const Editor& routines(bool with_values) {
  const auto compiled = [](std::uint64_t values) {
    return Editor(
        compile_shader(resources_folder() / "shaders", "trace.comp", {{"VALUES", values}}, {.vulkan_minor = 1}),
        "main");
  };
  static const std::array libraries{compiled(0), compiled(1)};
  return libraries.at(with_values ? 1 : 0);
}

Spirv after_passes(const Spirv& spirv, const std::vector<std::string>& passes) {
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
  optimizer.SetMessageConsumer([](auto /*level*/, auto /*source*/, auto /*position*/, auto /*message*/) {});
  optimizer.RegisterPassesFromFlags(passes);
  Spirv result;
  if (!optimizer.Run(spirv.data(), spirv.size(), &result, spvtools::ValidatorOptions(), true))
    throw Failure(Status::Unsupported, "this build's SPIRV-Tools cannot simplify it");
  return result;
}

bool passes_pointers(const Editor& editor) {
  return std::ranges::any_of(editor.code, [&](const Instruction& each) {
    if (each.op != spv::OpFunctionParameter) return false;
    const auto storage = storage_of(editor, each.id).value_or(spv::StorageClassMax);
    return storage == spv::StorageClassWorkgroup || storage == spv::StorageClassStorageBuffer;
  });
}

// Array lengths become plain constants, and every pointer leads back to its variable. Nothing else is optimised, so the
// accesses are those of the source, and there are few of them for the driver to compile.
Editor simplified(const CompiledShader& shader) {
  const std::string& entry = shader.needs.entry;
  const Spirv spirv = frozen(shader.spirv, shader.specialization);
  const bool inlines = passes_pointers(Editor(spirv, entry));
  return {inlines ? after_passes(spirv, {"--eliminate-dead-branches", "--merge-return",
                                         "--inline-entry-points-exhaustive", "--eliminate-dead-functions"})
                  : spirv,
          entry};
}

bool is_update(spv::Op op) {
  return (op >= spv::OpAtomicExchange && op <= spv::OpAtomicXor) || op == spv::OpAtomicFAddEXT ||
         op == spv::OpAtomicFMinEXT || op == spv::OpAtomicFMaxEXT;
}

class Rewriter {
 public:
  Rewriter(Editor& editor, const Needs& needs, bool with_values) : editor_(editor), needs_(needs) {
    sites_.has_values = with_values;
    sites_.invocations = needs.invocations;
    sites_.may_count_on_lockstep = needs.uses_subgroups() || editor.has_any(spv::DecorationVolatile) ||
                                   needs.capabilities.contains(spv::CapabilitySubgroupBallotKHR);
  }

  Sites rewrite(std::uint32_t binding) {
    const std::vector<Instruction> original = std::exchange(editor_.code, {});
    routines_ = editor_.splice(routines(sites_.has_values), binding);
    void_ = editor_.declare(spv::OpTypeVoid, 0, {});
    bool must_begin = false;
    bool is_entry = false;
    for (const Instruction& each : original) {
      // A function's variables must come first.
      const bool is_preamble =
          each.op == spv::OpLabel || each.op == spv::OpVariable || each.op == spv::OpLine || each.op == spv::OpNoLine;
      if (!is_preamble && std::exchange(must_begin, false)) begin();
      must_begin = must_begin || each.id == editor_.entry_function();
      if (each.op == spv::OpFunction) is_entry = must_begin;
      if (each.op == spv::OpReturn && is_entry) call("end", void_, {});
      rewrite(each);
    }
    for (Site& site : sites_.all)
      site.memory.is_zeroed = site.memory.is_zeroed || zeroed_.contains(site.memory.variable);
    return std::move(sites_);
  }

 private:
  void begin() {
    call(
        "begin", void_,
        {editor_.load_built_in(spv::BuiltInWorkgroupId, 3), editor_.load_built_in(spv::BuiltInNumWorkgroups, 3),
         editor_.load_built_in(spv::BuiltInSubgroupId, 1), editor_.load_built_in(spv::BuiltInLocalInvocationIndex, 1)});
  }

  void rewrite(Instruction each) {
    switch (each.op) {
      case spv::OpLine:
        line_ = fmt::format("{}:{}", editor_.text_of(each.operands[0]), each.operands[1]);
        return;
      case spv::OpNoLine:
      case spv::OpFunctionEnd:
        line_.clear();
        break;
      case spv::OpLoopMerge:  // Each copy of an access would cost the driver's compiler time.

        each.operands.resize(3);
        each.operands[2] = spv::LoopControlDontUnrollMask;
        call("count_turn", void_, {});
        break;
      case spv::OpMemoryBarrier:
        sites_.may_count_on_lockstep = true;
        break;
      case spv::OpControlBarrier:
        return barrier(each);
      case spv::OpLoad:
      case spv::OpAtomicLoad:
        return access(each, Site::Kind::Read, 0);
      case spv::OpStore:
        check_own_indices(each.operands[0]);
        return access(each, Site::Kind::Write, each.operands[1]);
      case spv::OpAtomicStore:
        return access(each, Site::Kind::Write, each.operands[3]);
      case spv::OpCopyMemory:
        return copy(each);
      case spv::OpImageRead:
      case spv::OpImageFetch:
        return texel_access(each, Site::Kind::Read, 0);
      case spv::OpImageWrite:
        return texel_access(each, Site::Kind::Write, each.operands[2]);
      case spv::OpAccessChain:
      case spv::OpInBoundsAccessChain:
      case spv::OpCopyObject:
        break;
      default:
        if (is_update(each.op)) return update(each);
        require_no_shared_pointer(each);
    }
    editor_.code.push_back(std::move(each));
  }

  // A write that went unseen would make a later read look wrong.
  void require_no_shared_pointer(const Instruction& each) const {
    for (const std::size_t operand : each.ids) {
      if (storage_of(editor_, each.operands[operand]) == spv::StorageClassWorkgroup)
        throw Failure(Status::Unsupported, "it reaches shared memory by SPIR-V opcode {}", static_cast<int>(each.op));
    }
  }

  void barrier(const Instruction& each) {
    editor_.code.push_back(each);
    if (editor_.constant_value(each.operands[0]) == spv::ScopeWorkgroup) {
      call("note_barrier", void_, {add_site({Site::Kind::Barrier})});
      return;
    }
    call("note", void_,
         {add_site({Site::Kind::SubgroupBarrier}), editor_.declare(spv::OpConstantNull, editor_.uint_type(2), {}),
          editor_.constant(0), editor_.declare(spv::OpConstantNull, editor_.uint_type(4), {})});
  }

  void check_own_indices(Id pointer) {
    for (const auto& [memory, index, length] : own_indices(editor_, pointer)) {
      const Id site =
          add_site({.kind = Site::Kind::Write, .memory = memory, .dimensions = {{.length = length}}, .words = 1});
      call("check_index", void_, {site, index, editor_.constant(length)});
    }
  }

  void copy(const Instruction& each) {
    const Id source = each.operands[1];
    const bool is_shared = storage_of(editor_, source) == spv::StorageClassWorkgroup ||
                           storage_of(editor_, each.operands[0]) == spv::StorageClassWorkgroup;
    if (!is_shared) return editor_.code.push_back(each);
    const Id value = editor_.new_id();
    access({spv::OpLoad, type_behind(source), value, {source}}, Site::Kind::Read, 0);
    access({spv::OpStore, 0, 0, {each.operands[0], value}}, Site::Kind::Write, value);
  }

  // Languages with no atomic store write one as an exchange, or as an `and` with 0.
  void update(const Instruction& each) {
    const bool clears = each.op == spv::OpAtomicAnd && editor_.is_null(each.operands[3]);
    if (each.op == spv::OpAtomicExchange || clears) return access(each, Site::Kind::Write, each.operands[3]);
    access(each, Site::Kind::Update, 0);
  }

  // `stored` is the value of a write.
  void access(Instruction each, Site::Kind kind, Id stored) {
    const Id type = type_behind(each.operands[0]);
    const auto target = target_of(editor_, each.operands[0], routines_.at("advance"));
    const bool is_shared = target && target->memory.kind == Memory::Kind::Shared;
    const auto words = target ? Layout(editor_, is_shared).words_of(type) : std::nullopt;
    if (is_shared && !words) {
      // That is how naga clears shared memory, before all else.
      const bool clears = stored != 0 && editor_.is_null(stored) && each.operands[0] == target->memory.variable;
      if (!clears) throw Failure(Status::Unsupported, "it copies a whole array in shared memory");
      zeroed_.insert(target->memory.variable);
    }
    if (!words) return editor_.code.push_back(std::move(each));
    each.operands[0] = target->pointer;
    const bool is_atomic = each.op != spv::OpLoad && each.op != spv::OpStore;
    trace(std::move(each), {.kind = kind, .is_atomic = is_atomic}, *target, *words, stored);
  }

  void texel_access(const Instruction& each, Site::Kind kind, Id stored) {
    const Id variable = variable_of_image(editor_, each.operands[0]);
    const auto binding = std::ranges::find_if(needs_.bindings, [&](const Binding& one) {
      return one.has_texels() && editor_.decoration(variable, spv::DecorationBinding) == one.number &&
             editor_.decoration(variable, spv::DecorationDescriptorSet).value_or(0) == one.set;
    });
    if (binding == needs_.bindings.end()) return editor_.code.push_back(each);
    const auto bytes = static_cast<std::uint32_t>(binding->texel.bytes);
    auto words = Layout(editor_, false).words_of(stored != 0 ? editor_.definition(stored).type : each.type).value();
    words.resize(std::min<std::size_t>(words.size(), bytes / 4));
    const auto target = texel_target(editor_, each.operands[0], each.operands[1], routines_.at("advance"), bytes);
    trace(each, {kind}, target.value(), words, stored);
  }

  void trace(Instruction each, Site site, const Target& target, const std::vector<Word>& words, Id stored) {
    const Id result = each.id;
    const Id type = each.type;
    if (stored == 0) each.id = editor_.new_id();
    Id value = stored != 0 ? stored : each.id;
    editor_.code.push_back(std::move(each));
    site.memory = target.memory;
    site.dimensions = target.dimensions;
    for (const auto part : runs_of(words, sites_.has_values ? 4 : words.size())) {
      site.offset = part[0].offset;
      site.words = static_cast<std::uint32_t>(part.size());
      site.word_bytes = part[0].bytes;
      const Operands arguments{add_site(site), target.address, editor_.constant(site.words),
                               quad_from(editor_, value, part.first(sites_.has_values ? part.size() : 0))};
      if (stored != 0 || !sites_.has_values) call("note", void_, arguments);
      if (stored == 0 && sites_.has_values)
        value = with_quad(editor_, value, type, part, call("note_read", editor_.uint_type(4), arguments));
    }
    if (stored != 0) return;
    editor_.code.push_back({spv::OpCopyObject, type, result, {value}});
    if (!site.is_atomic && site.memory.kind != Memory::Kind::Shared) call("follow_path", void_, {target.address});
  }

  [[nodiscard]] Id type_behind(Id pointer) const {
    return editor_.definition(editor_.definition(pointer).type).operands[1];
  }

  Id add_site(Site site) {
    if (sites_.all.size() == kMostSites) throw Failure(Status::Unsupported, "it has over {} accesses", kMostSites);
    site.line = line_;
    sites_.all.push_back(std::move(site));
    return editor_.constant(static_cast<std::uint32_t>(sites_.all.size() - 1));
  }

  Id call(const char* routine, Id type, Operands arguments) {
    arguments.insert(arguments.begin(), routines_.at(routine));
    return editor_.emit(spv::OpFunctionCall, type, std::move(arguments));
  }

  Editor& editor_;
  const Needs& needs_;
  std::map<std::string, Id> routines_;
  Id void_ = 0;
  std::string line_;
  std::set<Id> zeroed_;
  Sites sites_;
};

}  // namespace

Instrumented instrument(const CompiledShader& shader, bool with_values, const Limits& limits) {
  Binding trace{.names = {kTraceBinding}, .used = true};
  for (const Binding& each : shader.needs.bindings) {
    if (each.set == 0) trace.number = std::max(trace.number, each.number + 1);
  }
  Instrumented result{{.needs = shader.needs}};
  result.shader.needs.bindings.insert(result.shader.needs.bindings.begin(), trace);
  require_support(result.shader.needs, limits);

  Editor editor = simplified(shader);
  editor.require(spv::CapabilityGroupNonUniform);
  if (shader.needs.capabilities.contains(spv::CapabilityVulkanMemoryModel))
    editor.require(spv::CapabilityVulkanMemoryModelDeviceScope);
  result.sites = Rewriter(editor, shader.needs, with_values).rewrite(trace.number);
  result.shader.spirv = after_passes(editor.words(), {"--eliminate-dead-functions"});
  try {
    validate_shader(result.shader.spirv, true);
  } catch (const Failure& failure) {
    throw Failure(Status::Unsupported, "once instrumented, {}", failure.what());
  }
  return result;
}

}  // namespace scanbench::sanitizer
