#include "export/files.h"

#include <algorithm>
#include <regex>
#include <set>
#include <spirv/unified1/spirv.hpp>

#include "base/json.h"
#include "base/quoting.h"
#include "cases/case.h"
#include "export/template.h"
#include "kernel/adapter.h"
#include "platform/system.h"
#include "problem/failure.h"

namespace scanbench {
namespace {

constexpr std::size_t kCodeColumns = 110;
constexpr std::uint64_t kLongestExampleRow = 1 << 20;

// A device's feature, by the end of its macro in the header and by Vulkan's name.
using Features = std::map<std::string, std::string>;

const std::map<std::uint32_t, Features> kFeatures{
    {spv::CapabilityShader, {}},
    {spv::CapabilityMatrix, {}},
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

std::string each_line_after(const std::string& start, const std::string& text) {
  Names lines = split(trimmed(text), '\n');
  for (std::string& line : lines) line = line.empty() ? start : fmt::format("{} {}", start, line);
  return joined(lines, "\n");
}

std::string licence() { return trimmed(read_text(data_folder() / "LICENSE", kMaxConfigBytes)); }

std::string summary(const Subject& subject) {
  const Problem& problem = subject.problem;
  Names parts{problem.mode == Mode::Select
                  ? "The selection of non-zero " + name_of(problem.type)
                  : fmt::format("{} ({}) of {}",
                                problem.mode == Mode::Reduce ? "A reduction" : "An " + name_of(problem.mode) + " scan",
                                name_of(problem.op), name_of(problem.type))};
  if (has_pairs(problem)) parts.push_back("by " + name_of(problem.segments.by));
  if (problem.direction == Direction::Reverse) parts.emplace_back("in reverse");
  if (problem.placement == Placement::InPlace) parts.emplace_back("in place");
  return joined(parts);
}

std::string credit(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  return fmt::format("From scanbench's export of {}{}{}.", kernel.name, kernel.description.empty() ? "" : ": ",
                     kernel.description);
}

std::string array_of(const std::string& name, const Spirv& spirv) {
  std::string text = fmt::format("  static const uint32_t {}[] = {{", name);
  std::size_t column = kCodeColumns;
  for (const std::uint32_t word : spirv) {
    if (column >= kCodeColumns) text += "\n    ";
    const std::string number = fmt::format("{}{},", word, word > INT32_MAX ? "u" : "");
    column = (column >= kCodeColumns ? 0 : column) + number.size();
    text += number;
  }
  return text + "};";
}

std::string array_name(const std::string& file) { return std::regex_replace(file, std::regex(R"(\W)"), "_"); }

// The type in which the example does its arithmetic. Signed sums and products wrap, which in C only unsigned ones do.
void add_lane_texts(const Problem& problem, std::map<std::string, std::string>& texts) {
  const TypeInfo& type = info(problem.type);
  const std::uint32_t bits = 8 * type.accumulated_bytes / type.lanes;
  const bool is_signed = type.is_signed && (problem.op == Op::Min || problem.op == Op::Max);
  const char* sign = is_signed ? "" : "U";
  texts["LANE_TYPE"] = !type.is_float ? fmt::format("{}int{}_t", folded(sign), bits) : bits == 32 ? "float" : "double";
  texts["LANE_HIGHEST"] = type.is_float ? "INFINITY" : fmt::format("{}INT{}_MAX", sign, bits);
  texts["LANE_LOWEST"] = type.is_float ? "-INFINITY" : is_signed ? fmt::format("INT{}_MIN", bits) : "0";
}

void add_family(const Problem& problem, TemplateValues& values) {
  const bool has_rows = problem.segments.are_rows();
  values.switches.insert({{"HAS_ROWS", has_rows},
                          {"HAS_MARKS", problem.segments.head_bytes() > 0},
                          {"MARK_BYTES", problem.segments.head_bytes()},
                          {"WIDEST_BYTES", std::max(problem.input_bytes(), problem.segments.head_bytes())},
                          {"BINDINGS", problem.segments.head_bytes() > 0 ? 9 : 8},
                          {"LANES", info(problem.type).lanes},
                          {"IS_HALF", problem.element().is_narrow()},
                          {"IS_BFLOAT", problem.type == Type::BF16},
                          {"ROW_LENGTH", std::min<std::uint64_t>(problem.segments.length, kLongestExampleRow)}});
  const bool is_output = as_scanned(problem).mode == Mode::Reduce && !problem.element().is_narrow();
  values.texts["TOTAL_IN_LUA"] = problem.mode == Mode::Select ? "selected"
                                 : is_output                  ? "output"
                                                              : fmt::format("buffer({})", scanned_bytes(problem));
}

// A build's line in the header, the plan and the README.
struct BuildLines {
  Names header, plan, readme;

  void add(const Build& build, const Subject& subject, const ExportedShaders& shaders, const std::string& prefix) {
    Features features;
    Names in_header;
    Names in_plan;
    Names files;
    for (const Slot slot : {Slot::Up, Slot::Top, Slot::Down}) {
      if (!build.files.contains(slot)) {
        in_header.emplace_back("{NULL, 0, 0, 0, 0}");
        continue;
      }
      const std::string& file = build.files.at(slot);
      const SpirvFile& module = shaders.modules.at(file);
      add_features(module.needs, subject.problem.type, features);
      in_header.push_back(fmt::format(
          "{{{0}, sizeof {0}, {1}, {2}, {3:#x}}}", array_name(file), module.needs.invocations,
          std::min<std::uint64_t>(module.needs.shared_bytes, UINT32_MAX), subgroup_operations(module.needs)));
      in_plan.push_back(fmt::format(R"({} = {{ "{}", "{}" }})", name_of(slot), file, module.source));
      files.push_back('`' + file + '`');
    }
    add_features(shaders.modules.at(kPrepareModule).needs, subject.problem.type, features);

    Names macros;
    Names names;
    for (const auto& [macro, name] : features) {
      macros.push_back(fmt::format("{}_{}", macro_name(prefix), macro));
      if (!name.empty()) names.push_back('`' + name + '`');
    }
    header.push_back(fmt::format("    {{{}, {:d}, {}, {}, {}, {}, {}u,\n     {{{}}}}},", build.subgroup_size,
                                 build.subgroup_size != 0 && subject.narrows_to(build.subgroup_size),
                                 macros.empty() ? "0" : joined(macros, " | "), build.tiling.tile,
                                 build.tiling.state_bytes, build.tiling.state_bytes_per_tile,
                                 build.tiling.most_workgroups, joined(in_header, ",\n      ")));
    plan.push_back(fmt::format(
        "  {{ size = {}, atomic64 = {}, tile = {}, state = {}, state_per_tile = {}, most_groups = {},\n    {} }},",
        build.subgroup_size, build.int64_atomics ? 1 : 0, build.tiling.tile, build.tiling.state_bytes,
        build.tiling.state_bytes_per_tile, build.tiling.most_workgroups, joined(in_plan)));
    readme.push_back(fmt::format(
        "| {} | {} | {}{} | {} + {} a tile | {} | {} |",
        build.subgroup_size == 0 ? "Any" : std::to_string(build.subgroup_size), names.empty() ? "None" : joined(names),
        build.tiling.tile,
        build.tiling.most_workgroups < UINT32_MAX ? fmt::format("; at most {} workgroups", build.tiling.most_workgroups)
                                                  : "",
        build.tiling.state_bytes, build.tiling.state_bytes_per_tile, joined(files), format_params(build.params)));
  }
};

std::string manifest(const Subject& subject) {
  const Problem& problem = subject.problem;
  Json json{{"contract", 2},
            {"description", credit(subject)},
            {"plan", "plan.lua"},
            {"types", Names{name_of(problem.type)}},
            {"ops", Names{name_of(problem.op)}},
            {"modes", Names{name_of(problem.mode)}},
            {"parameters", {{"INDIRECT", {0, 1}}, {"FROM_GLSL", {0, 1}}}}};
  const Case id{.problem = problem};
  for (const Axis& axis : axes()) {
    if (find_name(axis.key, family_keys()) && axis.shows_in(id)) json["family"][axis.key] = axis.get(id);
  }
  return dump_json(json, 2) + '\n';
}

}  // namespace

std::string shader_notice(const Subject& subject) {
  return each_line_after("//", fmt::format("{}. Compile it with glslc --target-env=vulkan1.2.\n{}\n"
                                           "What comes from scanbench is under this licence.\n\n{}",
                                           summary(subject), in_comment(credit(subject)), licence()));
}

FolderFiles export_files(const Subject& subject, const ExportedShaders& shaders, const std::string& prefix,
                         const std::string& verified) {
  FolderFiles files(shaders.sources.begin(), shaders.sources.end());
  Names arrays;
  for (const auto& [name, module] : shaders.modules) {
    files[name] = {reinterpret_cast<const char*>(module.spirv.data()), module.spirv.size() * sizeof(std::uint32_t)};
    if (name != kPrepareModule) arrays.push_back(array_of(array_name(name), module.spirv));
  }
  BuildLines lines;
  for (const Build& build : shaders.builds) lines.add(build, subject, shaders, prefix);

  TemplateValues values{prefix,
                        export_macros(subject),
                        {{"HEADER", prefix + ".h"},
                         {"SUMMARY", summary(subject)},
                         {"CREDIT", in_comment(credit(subject))},
                         {"CREDIT_IN_MARKDOWN", in_markdown(credit(subject))},
                         {"VERIFIED", in_markdown(verified)},
                         {"LICENCE", licence()},
                         {"LICENCE_IN_C", each_line_after(" *", licence())},
                         {"PREPARE_CODE", array_of("words", shaders.modules.at(kPrepareModule).spirv)},
                         {"CODE", joined(arrays, "\n")},
                         {"BUILDS", joined(lines.header, "\n")},
                         {"BUILDS_IN_LUA", joined(lines.plan, "\n")},
                         {"BUILDS_IN_MARKDOWN", joined(lines.readme, "\n")}}};
  values.switches["MAY_STALL"] =
      std::get<Tiling>(subject.variant.planner).may_stall || subject.kernel.needs_forward_progress ? 1 : 0;
  values.switches["USES_SUBGROUPS"] = shaders.builds.at(0).subgroup_size != 0 ? 1 : 0;
  add_lane_texts(subject.problem, values.texts);
  add_family(subject.problem, values);

  files[prefix + ".h"] = fill_template("scan.h.in", values);
  for (const std::string name : {"example.c", "README.md", "plan.lua"})
    files[name] = fill_template(name + ".in", values);
  files[kManifestName] = manifest(subject);
  return files;
}

std::string describe(const Build& build) {
  const std::string size = build.subgroup_size == 0 ? "any size" : std::to_string(build.subgroup_size);
  return fmt::format("subgroups of {}{}", size, build.int64_atomics ? " with 64-bit atomics" : "");
}

}  // namespace scanbench
