#include "export/values.h"

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <spirv/unified1/spirv.hpp>

#include "base/quoting.h"
#include "kernel/adapter.h"
#include "plan/steps.h"
#include "platform/system.h"
#include "problem/failure.h"

namespace scanbench {
namespace {

constexpr std::size_t kCodeColumns = 110;
constexpr std::uint64_t kLongestExampleRow = 1 << 20;
constexpr std::uint64_t kMostExampleColumns = 260;
constexpr std::uint64_t kExampleSlabBytes = 500'000;

// A device's feature, by the end of its macro in the header and by Vulkan's name.
using Features = std::map<std::string, std::string>;

const std::map<std::uint32_t, Features> kFeatures{
    {spv::CapabilityShader, {}},
    {spv::CapabilityMatrix, {}},
    {spv::CapabilityInt16, {{"SHADER_INT16", "shaderInt16"}}},
    {spv::CapabilityInt64, {{"SHADER_INT64", "shaderInt64"}}},
    {spv::CapabilityInt64Atomics, {{"SHADER_BUFFER_INT64_ATOMICS", "shaderBufferInt64Atomics"}}},
    {spv::CapabilityFloat64, {{"SHADER_FLOAT64", "shaderFloat64"}}},
    {spv::CapabilityStorageBuffer16BitAccess, {{"STORAGE_BUFFER_16_BIT_ACCESS", "storageBuffer16BitAccess"}}},
    {spv::CapabilityPhysicalStorageBufferAddresses, {{"BUFFER_DEVICE_ADDRESS", "bufferDeviceAddress"}}},
    {spv::CapabilityVulkanMemoryModel, {{"VULKAN_MEMORY_MODEL", "vulkanMemoryModelDeviceScope"}}},
    {spv::CapabilityVulkanMemoryModelDeviceScope, {{"VULKAN_MEMORY_MODEL", "vulkanMemoryModelDeviceScope"}}},
};

// As VkSubgroupFeatureFlags, whose bits are in the order of SPIR-V's capabilities.
std::uint32_t subgroup_operations(const Needs& needs) {
  std::uint32_t bits = needs.uses_subgroups() ? 1 : 0;
  for (std::uint32_t bit = 0; bit <= spv::CapabilityGroupNonUniformQuad - spv::CapabilityGroupNonUniform; ++bit) {
    if (needs.capabilities.contains(spv::CapabilityGroupNonUniform + bit)) bits |= 1U << bit;
  }
  return bits;
}

void add_features(const Needs& needs, Type type, Features& features) {
  for (const std::uint32_t capability : needs.capabilities) {
    if (capability >= spv::CapabilityGroupNonUniform && capability <= spv::CapabilityGroupNonUniformQuad) continue;
    if (capability == spv::CapabilitySignedZeroInfNanPreserve) {
      features[fmt::format("PRESERVES_INFINITY_F{}", 8 * info(type).accumulated_bytes / info(type).lanes)] = "";
    } else if (kFeatures.contains(capability)) {
      features.insert(kFeatures.at(capability).begin(), kFeatures.at(capability).end());
    } else {
      throw Failure(Status::Unsupported, "it needs SPIR-V capability {}, which the header cannot check for",
                    capability);
    }
  }
  for (const std::string& feature : needs.features) {
    if (feature == "shaderSubgroupExtendedTypes") {
      features["SHADER_SUBGROUP_EXTENDED_TYPES"] = feature;
    } else if (feature != "shaderBufferInt64Atomics") {
      throw Failure(Status::Unsupported, "it needs the feature {}, which the header cannot check for", feature);
    }
  }
}

// No text can end or prolong a comment of C or GLSL.
std::string in_comment(const std::string& text) {
  return std::regex_replace(on_one_line(text), std::regex(R"(\*/|/\*|\\|\?\?)"), " ");
}

std::string summary(const Problem& problem) {
  Names parts{problem.mode == Mode::Select
                  ? "The selection of non-zero " + name_of(problem.type)
                  : fmt::format("{} ({}) of {}",
                                problem.mode == Mode::Reduce ? "A reduction" : "An " + name_of(problem.mode) + " scan",
                                name_of(problem.op), name_of(problem.type))};
  if (problem.element().converts()) parts[0] += " into " + name_of(problem.output_type());
  if (has_pairs(problem)) parts.push_back("by " + name_of(problem.segments.by));
  if (problem.direction == Direction::Reverse) parts.emplace_back("in reverse");
  if (problem.placement == Placement::InPlace) parts.emplace_back("in place");
  return joined(parts);
}

// The type in which the example does its arithmetic. Signed sums and products wrap, which in C only unsigned ones do.
Json component_of(const Problem& problem) {
  const TypeInfo& type = info(problem.output_type());
  const std::uint32_t bits = 8 * type.accumulated_bytes / type.lanes;
  const bool is_signed = type.is_signed && (problem.op == Op::Min || problem.op == Op::Max);
  const char* sign = is_signed ? "" : "U";
  return {{"count", type.lanes},
          {"is_wide", bits == 64},
          {"type", !type.is_float ? fmt::format("{}int{}_t", folded(sign), bits)
                   : bits == 32   ? "float"
                                  : "double"},
          {"highest", type.is_float ? "INFINITY" : fmt::format("{}INT{}_MAX", sign, bits)},
          {"lowest", type.is_float ? "-INFINITY"
                     : is_signed   ? fmt::format("INT{}_MIN", bits)
                                   : "0"}};
}

// The example's type for an input that is an integer narrower than its output, or else nothing.
std::string narrow_integer_of(const Problem& problem) {
  if (!problem.element().converts() || problem.element().is_float) return "";
  return fmt::format("{}int{}_t", info(problem.type).is_signed ? "" : "u", 8 * problem.input_bytes());
}

// The export's own shape, as far as a few slabs of it fit the example's arrays.
Json example_shape(const Problem& problem) {
  const Segments& by = problem.segments;
  const std::uint64_t columns = std::min(by.columns, kMostExampleColumns);
  const std::uint64_t longest =
      by.has_columns() ? kExampleSlabBytes / problem.output_bytes() / columns : kLongestExampleRow;
  return {{"row_length", std::min(by.length, longest)}, {"columns", columns}};
}

Json kind_of_scan(const Problem& problem) {
  const Problem scanned = as_scanned(problem);
  const std::uint32_t mark_bytes = problem.segments.bytes_per_head();
  Json values{{"inclusive", problem.mode == Mode::Inclusive},
              {"exclusive", problem.mode == Mode::Exclusive},
              {"selects", problem.mode == Mode::Select},
              {"reduces", scanned.mode == Mode::Reduce},
              {"total_is_output", scanned.mode == Mode::Reduce && !problem.element().is_narrow()},
              {"carry_bytes", scanned_bytes(problem)},
              {"row_totals", has_row_totals(problem)},
              {"segmented", problem.segments.any()},
              {"has_rows", problem.segments.row_length() > 0},
              {"has_columns", problem.segments.has_columns()},
              {"has_offsets", problem.segments.has_offsets()},
              {"has_flags", problem.segments.by == Segmenting::Flags},
              {"has_keys", problem.segments.by == Segmenting::Keys},
              {"has_marks", mark_bytes > 0},
              {"has_init", !problem.init.empty()},
              {"reverse", problem.direction == Direction::Reverse},
              {"in_place", problem.placement == Placement::InPlace},
              {"adapted", needs_adapter(problem)},
              {"is_float", is_float(scanned.type)},
              {"is_half", problem.element().is_narrow()},
              {"reads_half", problem.type == Type::F16 || problem.type == Type::BF16},
              {"is_bool", problem.type == Type::Bool},
              {"converts", problem.element().converts()},
              {"widens_integers", !narrow_integer_of(problem).empty()},
              {"narrow_integer", narrow_integer_of(problem)},
              {"output_bytes", problem.output_bytes()},
              {"is_bfloat", problem.type == Type::BF16},
              {"element_bytes", problem.input_bytes()},
              {"total_bytes", scanned.accumulator_bytes()},
              {"mark_bytes", mark_bytes},
              {"widest_bytes", std::max(problem.output_bytes(), mark_bytes)},
              {"bindings", mark_bytes > 0 ? 9 : 8},
              {"example", example_shape(problem)},
              {"component", component_of(problem)}};
  for (const std::string& name : names_of(Op{})) values["op"][name] = name == name_of(problem.op);
  return values;
}

// One table serves all the builds, so it is as deep as the smallest tile needs.
Json schedule_of(const Subject& subject, const std::vector<Build>& builds) {
  const Tiling& tiling =
      std::ranges::min_element(builds, {}, [](const Build& build) { return build.tiling.tile; })->tiling;
  const auto longest = static_cast<std::uint32_t>(kMaxBufferBytes / subject.problem.output_bytes());
  const StepTable table = step_table(subject.problem, tiling, depth_of(longest, tiling));
  const auto array = [](std::uint32_t id) {
    return id < kFirstWorkArray ? Names{"UNUSED", "INPUT", "OUTPUT", "KERNEL_STATE"}[id]
                                : fmt::format("WORK + {}", id - kFirstWorkArray);
  };
  Json steps;
  for (const PassStep& step : table.steps) {
    steps.push_back(
        {{"pass", macro_name(name_of(step.slot))},
         {"level", step.level},
         {"least_depth", step.least_depth},
         {"most_depth", step.most_depth},
         {"one_group", step.one_group ? 1 : 0},
         {"arrays",
          {array(step.source), array(step.target), array(step.partial), array(step.totals), array(step.state)}}});
  }
  const Scheduled& scheduled = *subject.kernel.scheduled();
  return {{"steps", steps},
          {"step_count", steps.size()},
          {"array_count", kFirstWorkArray + table.work.size()},
          {"deepest", kDeepest},
          {"single_pass", scheduled.schedule == Schedule::SinglePass},
          {"recursive", scheduled.schedule == Schedule::Recursive},
          // Passing --vary-n is not enough: a stale state harms only where workgroups run side by side.
          {"keeps_state", scheduled.keeps_state && scheduled.any_count},
          {"may_stall", tiling.may_stall || subject.kernel.needs_forward_progress},
          {"descriptors", subject.variant.bindings == Bindings::Descriptors}};
}

std::string array_name(const std::string& file) { return std::regex_replace(file, std::regex(R"(\W)"), "_"); }

Json code_of(const std::string& file, const Spirv& spirv) {
  Names lines;
  for (const std::uint32_t word : spirv) {
    if (lines.empty() || lines.back().size() >= kCodeColumns) lines.emplace_back();
    lines.back() += fmt::format("{}{},", word, word > INT32_MAX ? "u" : "");
  }
  return {{"array", array_name(file)}, {"lines", lines}};
}

Json build_of(const Build& build, const Subject& subject, const ExportedShaders& shaders) {
  Features features;
  add_features(shaders.modules.at(kPrepareModule).needs, subject.problem.output_type(), features);
  Json passes;
  Names files;
  for (const Slot slot : {Slot::Up, Slot::Top, Slot::Down}) {
    passes.push_back({{"file", false}});
    if (!build.files.contains(slot)) continue;
    const std::string& file = build.files.at(slot);
    const SpirvFile& module = shaders.modules.at(file);
    add_features(module.needs, subject.problem.output_type(), features);
    files.push_back('`' + file + '`');
    passes.back() = {{"pass", name_of(slot)},
                     {"file", file},
                     {"source", module.source},
                     {"array", array_name(file)},
                     {"invocations", module.needs.invocations},
                     {"shared_bytes", std::min<std::uint64_t>(module.needs.shared_bytes, UINT32_MAX)},
                     {"subgroup_operations", fmt::format("{:#x}", subgroup_operations(module.needs))}};
  }
  Names macros;
  Names names;
  for (const auto& [macro, name] : features) {
    macros.push_back(macro);
    if (!name.empty()) names.push_back('`' + name + '`');
  }
  return {{"size", build.subgroup_size},
          {"narrows", build.subgroup_size != 0 && subject.narrows_to(build.subgroup_size) ? 1 : 0},
          {"atomic64", build.int64_atomics ? 1 : 0},
          {"feature_macros", macros},
          {"feature_names", names.empty() ? "None" : joined(names)},
          {"tile", build.tiling.tile},
          {"state", build.tiling.state_bytes},
          {"state_per_tile", build.tiling.state_bytes_per_tile},
          {"strip", build.tiling.strip},
          {"span", build.tiling.span},
          {"walks", build.tiling.walks ? 1 : 0},
          {"most_groups", build.tiling.most_workgroups},
          {"limits_groups", build.tiling.most_workgroups < UINT32_MAX},
          {"passes", passes},
          {"files", joined(files)},
          {"params", format_params(build.params)}};
}

}  // namespace

Json words_for_people(const Kernel& kernel, const Problem& problem) {
  const std::string credit = fmt::format("From scanbench's export of {}{}{}.", kernel.name,
                                         kernel.description.empty() ? "" : ": ", kernel.description);
  const std::string licence = trimmed(read_text(data_folder() / "LICENSE", kMaxConfigBytes));
  Names indented;
  for (const std::string& line : split(licence, '\n')) indented.push_back(line.empty() ? "" : ' ' + line);
  return {{"summary", summary(problem)},
          {"credit", credit},
          {"credit_in_comment", in_comment(credit)},
          {"credit_in_markdown", in_markdown(credit)},
          {"licence", licence},
          {"licence_in_comment", indented}};
}

Json scan_values(const Subject& subject, const std::vector<Build>& builds) {
  Json values = words_for_people(subject.kernel, subject.problem);
  values["subgroup_size"] = subject.variant.subgroup_size;
  values.update(kind_of_scan(subject.problem));
  values.update(schedule_of(subject, builds));
  return values;
}

// The shaders are the one source of their interface: the names of the push constants and of the bindings come from
// them.
Json shader_values(const Subject& subject, const ExportedShaders& shaders) {
  Json values{{"uses_subgroups", shaders.builds.at(0).subgroup_size != 0}};
  for (const Build& build : shaders.builds) values["builds"].push_back(build_of(build, subject, shaders));

  std::map<std::uint32_t, std::set<std::string>> views;
  for (const auto& [file, module] : shaders.modules) {
    if (file == kPrepareModule) values["prepare"] = code_of(file, module.spirv);
    if (file != kPrepareModule) values["modules"].push_back(code_of(file, module.spirv));
    for (const Binding& binding : module.needs.bindings)
      views[binding.number].insert(binding.names.begin(), binding.names.end());
  }
  values["views"] = Json::array();
  for (auto& [number, names] : views) {
    names.erase("at");  // The member of every block.
    values["views"].push_back({{"number", number}, {"names", names}});
  }

  Names constants;
  for (const Member& part : shaders.modules.at(shaders.builds.at(0).files.at(Slot::Top)).needs.push.parts) {
    if (part.bytes == sizeof(std::uint32_t)) constants.push_back(part.name);
  }
  values["constants"] = constants;
  values["constant_list"] = joined(constants);
  return values;
}

}  // namespace scanbench
