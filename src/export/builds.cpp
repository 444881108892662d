#include "export/builds.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "base/parallel.h"
#include "export/dead_branches.h"
#include "export/flatten.h"
#include "export/template.h"
#include "export/unused.h"
#include "export/values.h"
#include "platform/output_file.h"
#include "problem/failure.h"
#include "shader/passes.h"
#include "shader/prelude.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSize = "SUBGROUP_SIZE";
constexpr const char* kAtomics = "HAS_INT64_ATOMICS";

struct PassSource {
  std::string stem;
  Flattened flattened;
  std::set<std::string> words;  // Of the code that is exported.
};

// The kernel, compiled as it is for one value of each open macro.
struct Target {
  Build build;
  std::map<Slot, TakenBranches> taken;
  std::uint64_t items = 0;  // Of the tile, for each invocation.

  [[nodiscard]] Macros open_macros() const { return {{kSize, build.subgroup_size}, {kAtomics, build.int64_atomics}}; }
};

std::string defines_of(const auto& macros) {
  std::string text;
  for (const auto& [name, value] : macros) text += fmt::format("#define {} {}\n", name, value);
  return text;
}

// The macros that are settled stand at the top, where those that end up unused are dropped with the rest.
PassSource read_pass(const std::string& stem, const fs::path& file, Macros macros, const std::string& prelude) {
  macros.erase(kSize);
  macros.erase(kAtomics);
  PassSource pass{stem, flatten(file, prelude)};
  const SourceLines lines = read_lines("// The settings of this export.\n" + defines_of(macros) + "\n");
  pass.flattened.body.insert(pass.flattened.body.begin(), lines.begin(), lines.end());
  return pass;
}

class Builder {
 public:
  Builder(const Subject& subject, fs::path folder)
      : subject_(subject), folder_(std::move(folder)), own_size_(subject.variant.subgroup_size) {
    for (const auto& [slot, file] : subject.kernel.scheduled()->passes) {
      const auto compiled = subject.variant.shaders.find({name_of(slot)});
      if (compiled == subject.variant.shaders.end()) continue;
      Macros macros = macros_of(slot);
      macros.insert({{"SCANBENCH_EXPORT", 1}, {"SCANBENCH_USES_SUBGROUPS", compiled->second.needs.uses_subgroups()}});
      const bool is_alone = subject.kernel.scheduled()->schedule == Schedule::SinglePass;
      passes_[slot] = read_pass(is_alone ? "scan" : name_of(slot), subject.kernel.folder / file, macros,
                                prelude_for(subject.problem, subject.limits));
      write_whole(passes_[slot]);
    }
  }

  ExportedShaders build() {
    for (const std::uint32_t size : std::set<std::uint32_t>{4, 8, 16, 32, 64, 128, own_size_}) {
      const Params params = size == own_size_ ? subject_.variant.params : subject_.params_at(size);
      if (!add_targets(size, params) && params != subject_.variant.params) add_targets(size, subject_.variant.params);
    }
    drop_huge_tiles();
    std::vector<Build> builds;
    std::ranges::transform(targets_, std::back_inserter(builds), &Target::build);
    result_.values = scan_values(subject_, builds);
    for (auto& [slot, pass] : passes_) {
      std::vector<TakenBranches> runs;
      for (const Target& target : targets_) runs.push_back(target.taken.at(slot));
      write_source(pass, parameter_lines(), runs);
    }
    add_builds();
    add_prepare();
    return std::move(result_);
  }

 private:
  // Without the kernel's parameters.
  [[nodiscard]] Macros macros_of(Slot slot) const {
    const Variant bare{.subgroup_size = own_size_, .bindings = subject_.variant.bindings};
    return contract_macros(subject_.problem, bare, {slot}, subject_.limits);
  }

  void write_whole(const PassSource& pass) const {
    write_file(folder_ / (pass.stem + ".whole.comp"), "#version 460\n" + text_of(pass.flattened.body));
    write_file(folder_ / (pass.stem + ".marked.comp"), "#version 460\n" + with_branch_markers(pass.flattened.body));
  }

  [[nodiscard]] TakenBranches branches_taken(const PassSource& pass, const Macros& macros) const {
    SourceOptions options;
    for (const auto& [name, value] : macros) options.defines[name] = std::to_string(value);
    return read_branch_markers(preprocess_source(folder_, pass.stem + ".marked.comp", options));
  }

  // Throws a Failure if the kernel refuses the build, or if it does not fit the limits.
  [[nodiscard]] Target compile_target(const Build& build) const {
    Target target{build};
    Macros macros = target.open_macros();
    macros.insert(build.params.begin(), build.params.end());
    std::map<Slot, CompiledShader> compiled;
    for (const auto& [slot, pass] : passes_) {
      const Needs& needs = compiled[slot].needs =
          read_needs(compile_shader(folder_, pass.stem + ".whole.comp", macros));
      // Being right in the subgroups that were verified says nothing of part-filled ones.
      const bool is_part_filled = needs.uses_subgroups() && needs.invocations % build.subgroup_size != 0;
      if (build.subgroup_size != own_size_ && (is_part_filled || needs.invocations > subject_.limits.invocations ||
                                               needs.shared_bytes > subject_.limits.shared_bytes)) {
        throw Failure(Status::Unsupported, "its workgroup does not suit subgroups of {}", build.subgroup_size);
      }
      target.taken[slot] = branches_taken(pass, macros);
      target.items = std::max(target.items, items_per_invocation(needs));
    }
    target.build.tiling = tiling_of(subject_.kernel, compiled);
    return target;
  }

  // False if the kernel takes this size neither with 64-bit atomics nor without.
  bool add_targets(std::uint32_t size, const Params& params) {
    const std::size_t before = targets_.size();
    const bool has_atomics = subject_.limits.int64 != 0 && subject_.limits.int64_atomics != 0;
    const std::uint64_t invocations = subject_.variant.shaders.begin()->second.needs.invocations;
    for (const bool int64_atomics : {true, false}) {
      try {
        targets_.push_back(compile_target({size, int64_atomics, params}));
      } catch (const Failure& failure) {
        // Subgroups that would not fill the workgroup get no build, so the kernel need not compile for them.
        const bool is_refusal = failure.status == Status::Unsupported || invocations % size != 0;
        if (!is_refusal || (size == own_size_ && int64_atomics == has_atomics)) throw;
      }
    }
    return targets_.size() > before;
  }

  // A tile may grow with the subgroup. Far past what registers hold, compilers take tens of GB over it: ours and
  // drivers'.
  void drop_huge_tiles() {
    constexpr std::uint64_t kRegisterBytes = 256;
    std::uint64_t most = kRegisterBytes / subject_.problem.accumulator_bytes();
    for (const Target& target : targets_) {
      if (target.build.subgroup_size <= std::max(32U, own_size_)) most = std::max(most, 2 * target.items);
    }
    std::erase_if(targets_, [&](const Target& target) { return target.items > most; });
  }

  // Those that differ between subgroup sizes stand under a conditional.
  [[nodiscard]] std::string parameter_lines() const {
    Params common = targets_.at(0).build.params;
    for (const Target& target : targets_)
      std::erase_if(common, [&](const auto& each) { return target.build.params.at(each.first) != each.second; });
    std::map<Params, std::set<std::uint32_t>> sizes_of;
    for (const Target& target : targets_) {
      Params own = target.build.params;
      std::erase_if(own, [&](const auto& each) { return common.contains(each.first); });
      if (!own.empty()) sizes_of[own].insert(target.build.subgroup_size);
    }
    std::string text;
    for (const auto& [params, sizes] : sizes_of) {
      text += fmt::format("#{} SUBGROUP_SIZE == {}\n{}", text.empty() ? "if" : "elif",
                          fmt::join(sizes, " || SUBGROUP_SIZE == "), defines_of(params));
    }
    return fmt::format("// The kernel's parameters.\n{}{}{}\n", defines_of(common), text,
                       text.empty() ? "" : "#endif\n");
  }

  // What stands above the code: the comments, and the macros that stay open.
  [[nodiscard]] std::string top_of(const PassSource& pass) const {
    std::set<std::uint32_t> sizes;
    for (const Target& target : targets_) sizes.insert(target.build.subgroup_size);
    const auto own = std::ranges::find_if(targets_.rbegin(), targets_.rend(), [&](const Target& target) {
      return target.build.subgroup_size == own_size_;
    });
    Json values = result_.values;
    values.update(
        {{"names_size", pass.words.contains(kSize)},
         {"names_atomics", pass.words.contains(kAtomics)},
         {"size", own_size_},
         {"atomics", own->build.int64_atomics ? 1 : 0},
         {"other_size", fmt::format("SUBGROUP_SIZE != {}", fmt::join(sizes, " && \\\n    SUBGROUP_SIZE != "))}});
    return text_of(pass.flattened.opening) + '\n' + fill_template("shader_top.glsl.in", values);
  }

  void set_text(PassSource& pass, const SourceLines& lines) {
    pass.words.clear();
    for (const SourceLine& line : lines)
      std::ranges::copy(words_in(line.code), std::inserter(pass.words, pass.words.end()));
    const std::string& text = result_.sources[pass.stem + ".comp"] =
        text_of(read_lines(top_of(pass) + '\n' + text_of(without_empty_parts(lines))));
    write_file(folder_ / (pass.stem + ".comp"), text);
  }

  void write_source(PassSource& pass, const std::string& parameters, const std::vector<TakenBranches>& runs) {
    SourceLines live = read_lines(parameters);
    std::ranges::copy(without_dead_branches(pass.flattened.body, runs), std::back_inserter(live));
    set_text(pass, without_unused(live));
    try {
      compile_shader(folder_, pass.stem + ".comp", {});
    } catch (const Failure&) {
      set_text(pass, live);
    }
  }

  [[nodiscard]] SpirvFile compile(const std::string& source, const Macros& macros) const {
    const Spirv plain = compile_shader(folder_, source, macros);
    return {source, optimize_shader(plain), read_needs(plain)};
  }

  // Targets that differ only in a macro which a pass does not name share its module, and so may come to one build.
  void add_builds() {
    std::map<std::string, std::pair<std::string, Macros>> wanted;
    for (const Target& target : targets_) {
      Build build{0, false, target.build.params, target.build.tiling};
      for (const auto& [slot, pass] : passes_) {
        const bool names_size = pass.words.contains(kSize);
        const bool takes_atomics = pass.words.contains(kAtomics) && target.build.int64_atomics;
        if (names_size) build.subgroup_size = target.build.subgroup_size;
        if (takes_atomics) build.int64_atomics = true;
        build.files[slot] =
            fmt::format("{}{}{}.spv", pass.stem, names_size ? fmt::format("-subgroup{}", build.subgroup_size) : "",
                        takes_atomics ? "-atomic64" : "");
        wanted.try_emplace(build.files[slot], pass.stem + ".comp", target.open_macros());
        result_.modules.try_emplace(build.files[slot]);
      }
      if (std::ranges::count(result_.builds, build.files, &Build::files) == 0) result_.builds.push_back(build);
    }
    parallel_for(wanted.size(), [&](std::size_t i) {
      const auto& [name, recipe] = *std::next(wanted.begin(), static_cast<std::ptrdiff_t>(i));
      result_.modules.at(name) = compile(recipe.first, recipe.second);
    });
  }

  void add_prepare() {
    Problem whole = subject_.problem;  // The initial value and the total have no head flag.
    whole.segments = {};
    write_file(folder_ / "prepare.comp", fill_template("prepare.comp.in", result_.values));
    PassSource pass =
        read_pass("prepare", folder_ / "prepare.comp", macros_of(Slot::Top), prelude_for(whole, subject_.limits));
    write_whole(pass);
    write_source(pass, "", {branches_taken(pass, {})});
    result_.modules[kPrepareModule] = compile("prepare.comp", {});
  }

  const Subject& subject_;
  fs::path folder_;
  std::uint32_t own_size_;
  std::map<Slot, PassSource> passes_;
  std::vector<Target> targets_;
  ExportedShaders result_;
};

}  // namespace

ExportedShaders export_shaders(const Subject& subject, const fs::path& folder) {
  return Builder(subject, folder).build();
}

}  // namespace scanbench
