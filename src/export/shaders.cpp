#include "export/shaders.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "base/parallel.h"
#include "export/dead_branches.h"
#include "export/flatten.h"
#include "export/template.h"
#include "export/unused.h"
#include "export/values.h"
#include "platform/output_file.h"
#include "shader/passes.h"
#include "shader/prelude.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSize = "SUBGROUP_SIZE";
constexpr const char* kAtomics = "HAS_INT64_ATOMICS";

struct PassSource {
  std::string stem;
  bool names_size, names_atomics;
};

Macros open_macros(const Build& build) { return {{kSize, build.subgroup_size}, {kAtomics, build.int64_atomics}}; }

std::string defines_of(const auto& macros) {
  std::string text;
  for (const auto& [name, value] : macros) text += fmt::format("#define {} {}\n", name, value);
  return text;
}

// Those that differ between subgroup sizes stand under a conditional.
std::string parameter_lines(const std::vector<Build>& builds) {
  Params common = builds.at(0).params;
  for (const Build& build : builds)
    std::erase_if(common, [&](const auto& each) { return build.params.at(each.first) != each.second; });
  std::map<Params, std::set<std::uint32_t>> sizes_of;
  for (const Build& build : builds) {
    Params own = build.params;
    std::erase_if(own, [&](const auto& each) { return common.contains(each.first); });
    if (!own.empty()) sizes_of[own].insert(build.subgroup_size);
  }
  std::string text;
  for (const auto& [params, sizes] : sizes_of) {
    text += fmt::format("#{} SUBGROUP_SIZE == {}\n{}", text.empty() ? "if" : "elif",
                        fmt::join(sizes, " || SUBGROUP_SIZE == "), defines_of(params));
  }
  return fmt::format("// The kernel's parameters.\n{}{}{}\n", defines_of(common), text, text.empty() ? "" : "#endif\n");
}

class ShaderMaker {
 public:
  ShaderMaker(const Subject& subject, fs::path folder)
      : subject_(subject),
        folder_(std::move(folder)),
        builds_(choose_builds(subject)),
        values_(scan_values(subject, builds_)) {
    std::set<std::uint32_t> sizes;
    for (const Build& build : builds_) {
      sizes.insert(build.subgroup_size);
      if (build.subgroup_size == subject.variant.subgroup_size) values_["atomics"] = build.int64_atomics ? 1 : 0;
    }
    values_["other_size"] = fmt::format("SUBGROUP_SIZE != {}", fmt::join(sizes, " && \\\n    SUBGROUP_SIZE != "));
  }

  ExportedShaders make() {
    const Scheduled& scheduled = *subject_.kernel.scheduled();
    std::map<Slot, PassSource> passes;
    for (const PassId pass : passes_for(subject_.kernel, subject_.problem)) {
      passes[pass.slot] =
          add_source(scheduled.schedule == Schedule::SinglePass ? "scan" : name_of(pass.slot),
                     subject_.kernel.folder / scheduled.passes.at(pass.slot), subject_.problem, pass.slot, builds_);
    }
    for (const Build& build : builds_) add_build(build, passes);
    add_prepare();
    parallel_for(result_.modules.size(), [&](std::size_t i) {
      auto& [name, module] = *std::next(result_.modules.begin(), static_cast<std::ptrdiff_t>(i));
      const Spirv plain = compile_shader(folder_, module.source, macros_of_module_.at(name));
      module.spirv = optimize_shader(plain);
      module.needs = read_needs(plain);
    });
    return std::move(result_);
  }

 private:
  // The macros that all builds share. Those that end up unused are dropped with the rest.
  [[nodiscard]] SourceLines settings(const Problem& problem, Slot slot) const {
    const Variant& variant = subject_.variant;
    Macros macros = contract_macros(problem, {.subgroup_size = variant.subgroup_size, .bindings = variant.bindings},
                                    {slot}, subject_.limits);
    macros.erase(kSize);
    macros.erase(kAtomics);
    macros["SCANBENCH_EXPORT"] = 1;
    macros["SCANBENCH_USES_SUBGROUPS"] =
        variant.shaders.at({name_of(slot)}).needs.uses_subgroups() || !subject_.kernel.assumes.subgroup_sizes.empty();
    return read_lines("// The settings of this export.\n" + defines_of(macros) + "\n");
  }

  [[nodiscard]] SourceLines live_lines(const SourceLines& lines, const std::vector<Build>& builds) const {
    write_file(folder_ / "marked.comp", "#version 460\n" + with_branch_markers(lines));
    std::vector<TakenBranches> runs;
    for (const Build& build : builds) {
      Macros macros = open_macros(build);
      macros.insert(build.params.begin(), build.params.end());
      runs.push_back(read_branch_markers(preprocess_source(folder_, "marked.comp", with_macros(macros, {}))));
    }
    SourceLines live = read_lines(parameter_lines(builds));
    std::ranges::copy(without_dead_branches(lines, runs), std::back_inserter(live));
    return without_unused(live);
  }

  PassSource add_source(const std::string& stem, const fs::path& file, const Problem& problem, Slot slot,
                        const std::vector<Build>& builds) {
    const Flattened flattened = flatten(file, prelude_for(problem, subject_.limits));
    SourceLines lines = settings(problem, slot);
    std::ranges::copy(flattened.body, std::back_inserter(lines));
    lines = with_headings(live_lines(lines, builds), flattened.openings);

    const auto names = [&](const char* macro) {
      return std::ranges::any_of(lines,
                                 [&](const SourceLine& line) { return std::ranges::count(line.tokens, macro) > 0; });
    };
    PassSource pass{stem, names(kSize), names(kAtomics)};
    values_.update({{"names_size", pass.names_size}, {"names_atomics", pass.names_atomics}});
    const std::string& text = result_.sources[stem + ".comp"] = text_of(read_lines(fmt::format(
        "{}\n{}\n{}", text_of(flattened.opening), fill_template("shader_top.glsl.in", values_), text_of(lines))));
    write_file(folder_ / (stem + ".comp"), text);
    return pass;
  }

  void add_module(const std::string& name, const PassSource& pass, const Macros& macros) {
    result_.modules[name].source = pass.stem + ".comp";
    macros_of_module_.emplace(name, macros);
  }

  // Builds that differ only in a macro which a pass does not name share its module.
  void add_build(const Build& chosen, const std::map<Slot, PassSource>& passes) {
    Build build{0, false, chosen.params, chosen.tiling};
    for (const auto& [slot, pass] : passes) {
      const bool takes_atomics = pass.names_atomics && chosen.int64_atomics;
      if (pass.names_size) build.subgroup_size = chosen.subgroup_size;
      if (takes_atomics) build.int64_atomics = true;
      const std::string size = pass.names_size ? fmt::format("-subgroup{}", chosen.subgroup_size) : "";
      build.files[slot] = pass.stem + size + (takes_atomics ? "-atomic64.spv" : ".spv");
      add_module(build.files[slot], pass, open_macros(chosen));
    }
    if (std::ranges::count(result_.builds, build.files, &Build::files) == 0) result_.builds.push_back(build);
  }

  void add_prepare() {
    Problem whole = subject_.problem;  // The initial value and the total have no head flag.
    whole.segments = {};
    write_file(folder_ / "prepare.comp", fill_template("prepare.comp.in", values_));
    add_module(kPrepareModule, add_source("prepare", folder_ / "prepare.comp", whole, Slot::Top, {Build()}), {});
  }

  const Subject& subject_;
  fs::path folder_;
  std::vector<Build> builds_;
  Json values_;
  std::map<std::string, Macros> macros_of_module_;
  ExportedShaders result_;
};

}  // namespace

ExportedShaders export_shaders(const Subject& subject, const fs::path& folder) {
  return ShaderMaker(subject, folder).make();
}

}  // namespace scanbench
