#include "export/builds.h"

#include <algorithm>
#include <optional>
#include <set>

#include "base/parallel.h"
#include "export/dead_branches.h"
#include "export/flatten.h"
#include "export/template.h"
#include "export/unused.h"
#include "platform/output_file.h"
#include "problem/failure.h"
#include "shader/passes.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSize = "SUBGROUP_SIZE";
constexpr const char* kAtomics = "HAS_INT64_ATOMICS";

// The values of the two macros that stay open.
struct Target {
  std::uint32_t subgroup_size;
  bool int64_atomics;

  [[nodiscard]] Macros macros() const { return {{kSize, subgroup_size}, {kAtomics, int64_atomics}}; }
};

struct PassSource {
  std::string stem;
  Flattened flattened;
  std::vector<TakenBranches> runs;  // One for each target.
  std::string text;
  std::set<std::string> words;   // Of its code.
  std::uint64_t most_items = 0;  // For each invocation, in any build.
};

// A tile may grow with the subgroup. Far past what registers hold, compilers take tens of GB over it: ours and
// drivers'.
std::uint64_t most_items_beside(const Needs& own, const Problem& problem) {
  constexpr std::uint64_t kRegisterBytes = 256;
  return std::max(2 * items_per_invocation(own), kRegisterBytes / problem.accumulator_bytes());
}

// The macros that are settled stand at the top, where those that end up unused are dropped with the rest.
PassSource read_pass(const std::string& stem, const fs::path& file, Macros macros) {
  macros.erase(kSize);
  macros.erase(kAtomics);
  std::string defines = "// The settings of this export.\n";
  for (const auto& [name, value] : macros) defines += fmt::format("#define {} {}\n", name, value);
  PassSource pass{stem, flatten(file)};
  const SourceLines lines = read_lines(defines + "\n");
  pass.flattened.body.insert(pass.flattened.body.begin(), lines.begin(), lines.end());
  return pass;
}

class Builder {
 public:
  Builder(const Subject& subject, std::string notice, fs::path folder)
      : subject_(subject),
        notice_(std::move(notice)),
        folder_(std::move(folder)),
        own_size_(subject.variant.subgroup_size) {
    for (const auto& [slot, file] : subject.kernel.scheduled()->passes) {
      const auto compiled = subject.variant.shaders.find({name_of(slot)});
      if (compiled == subject.variant.shaders.end()) continue;
      Macros macros = contract_macros(subject.problem, subject.variant, {slot}, subject.limits);
      macros.insert({{"SCANBENCH_EXPORT", 1}, {"SCANBENCH_USES_SUBGROUPS", compiled->second.needs.uses_subgroups()}});
      const bool is_alone = subject.kernel.scheduled()->schedule == Schedule::SinglePass;
      passes_[slot] = read_pass(is_alone ? "scan" : name_of(slot), subject.kernel.folder / file, macros);
      passes_[slot].most_items = most_items_beside(compiled->second.needs, subject.problem);
    }
  }

  ExportedShaders build() {
    for (const std::uint32_t size : std::set<std::uint32_t>{4, 8, 16, 32, 64, 128, own_size_}) {
      for (const bool int64_atomics : {true, false}) admit({size, int64_atomics});
    }
    for (auto& [slot, pass] : passes_) write_source(pass);
    compile_modules();
    for (const Target& target : targets_) add_build(target);
    std::erase_if(result_.modules, [&](const auto& module) { return !in_use_.contains(module.first); });
    add_prepare();
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_own(const Target& target) const {
    return target.subgroup_size == own_size_ &&
           target.int64_atomics == (subject_.limits.int64 != 0 && subject_.limits.int64_atomics != 0);
  }

  [[nodiscard]] TakenBranches branches_taken(const PassSource& pass, const Target& target) const {
    SourceOptions options;
    for (const auto& [name, value] : target.macros()) options.defines[name] = std::to_string(value);
    write_file(folder_ / "marked.comp", "#version 460\n" + with_branch_markers(pass.flattened.body));
    return read_branch_markers(preprocess_source(folder_, "marked.comp", options));
  }

  // A kernel refuses a target with #error.
  void admit(const Target& target) {
    std::map<Slot, TakenBranches> taken;
    try {
      for (const auto& [slot, pass] : passes_) taken[slot] = branches_taken(pass, target);
    } catch (const Failure&) {
      if (is_own(target)) throw;
      return;
    }
    for (auto& [slot, pass] : passes_) pass.runs.push_back(taken[slot]);
    targets_.push_back(target);
  }

  [[nodiscard]] std::string open_macros(const std::set<std::string>& words) const {
    std::set<std::uint32_t> sizes;
    for (const Target& target : targets_) sizes.insert(target.subgroup_size);
    Names refusals;
    for (const std::uint32_t size : sizes) refusals.push_back(fmt::format("{} != {}", kSize, size));
    const auto own = std::ranges::find_if(targets_.rbegin(), targets_.rend(),
                                          [&](const Target& target) { return target.subgroup_size == own_size_; });
    return fill_template("open_macros.glsl.in", {"",
                                                 {{"NAMES_SIZE", words.contains(kSize)},
                                                  {"NAMES_ATOMICS", words.contains(kAtomics)},
                                                  {kSize, own_size_},
                                                  {kAtomics, own->int64_atomics}},
                                                 {{"OTHER_SIZE", joined(refusals, " && \\\n    ")}}});
  }

  void set_text(PassSource& pass, const SourceLines& lines) {
    pass.words.clear();
    for (const SourceLine& line : lines)
      std::ranges::copy(words_in(line.code), std::inserter(pass.words, pass.words.end()));
    pass.text = text_of(read_lines(fmt::format("{}\n{}\n#version 460\n\n{}\n{}", text_of(pass.flattened.opening),
                                               notice_, open_macros(pass.words), text_of(without_empty_parts(lines)))));
    write_file(folder_ / (pass.stem + ".comp"), pass.text);
    result_.sources[pass.stem + ".comp"] = pass.text;
  }

  void write_source(PassSource& pass) {
    const SourceLines live = without_dead_branches(pass.flattened.body, pass.runs);
    set_text(pass, without_unused(live));
    try {
      compile_shader(folder_, pass.stem + ".comp", {});
    } catch (const Failure&) {
      set_text(pass, live);
    }
  }

  [[nodiscard]] static std::string module_name(const PassSource& pass, const Target& target) {
    return fmt::format("{}{}{}.spv", pass.stem,
                       pass.words.contains(kSize) ? fmt::format("-subgroup{}", target.subgroup_size) : "",
                       pass.words.contains(kAtomics) && target.int64_atomics ? "-atomic64" : "");
  }

  [[nodiscard]] SpirvFile compile(const std::string& source, const Macros& macros) const {
    const Spirv plain = compile_shader(folder_, source, macros);
    return {source, plain, read_needs(plain)};
  }

  [[nodiscard]] static SpirvFile optimized(SpirvFile file) {
    file.spirv = optimize_shader(file.spirv);
    return file;
  }

  void compile_modules() {
    struct Task {
      const PassSource* pass;
      Target target;
      std::optional<SpirvFile> module;
    };
    std::map<std::string, Task> tasks;
    for (const Target& target : targets_) {
      for (const auto& [slot, pass] : passes_) {
        Task& task = tasks.try_emplace(module_name(pass, target), Task{&pass, target}).first->second;
        if (is_own(target)) task.target = target;
      }
    }
    parallel_for(tasks.size(), [&](std::size_t i) {
      Task& task = std::next(tasks.begin(), static_cast<std::ptrdiff_t>(i))->second;
      try {
        const SpirvFile plain = compile(task.pass->stem + ".comp", task.target.macros());
        if (items_per_invocation(plain.needs) <= task.pass->most_items) task.module = optimized(plain);
      } catch (const Failure&) {
        if (is_own(task.target)) throw;
      }
    });
    for (auto& [name, task] : tasks) {
      if (task.module) result_.modules[name] = std::move(*task.module);
    }
  }

  void add_build(const Target& target) {
    Build build;
    std::map<Slot, CompiledShader> declared;
    for (const auto& [slot, pass] : passes_) {
      const std::string& name = build.files[slot] = module_name(pass, target);
      if (!result_.modules.contains(name)) return;
      const Needs& needs = declared[slot].needs = result_.modules[name].needs;
      // Being right in the subgroups that were verified says nothing of part-filled ones.
      const bool is_part_filled = needs.uses_subgroups() && needs.invocations % target.subgroup_size != 0;
      if (is_part_filled && target.subgroup_size != own_size_) return;
      if (pass.words.contains(kSize)) build.subgroup_size = target.subgroup_size;
      if (pass.words.contains(kAtomics)) build.int64_atomics = target.int64_atomics;
    }
    if (std::ranges::count(result_.builds, build.files, &Build::files) > 0) return;
    try {
      const Tiling tiling = tiling_of(subject_.kernel, declared);
      build.tile = tiling.tile;
      build.state_bytes = tiling.state_bytes;
      build.state_bytes_per_tile = tiling.state_bytes_per_tile;
      build.most_workgroups = tiling.most_workgroups;
    } catch (const Failure&) {
      if (is_own(target)) throw;
      return;
    }
    for (const auto& [slot, name] : build.files) in_use_.insert(name);
    result_.builds.push_back(build);
  }

  void add_prepare() {
    PassSource pass = read_pass("prepare", export_templates() / "prepare.comp", export_macros(subject_));
    pass.runs = {branches_taken(pass, targets_.at(0))};
    write_source(pass);
    result_.modules[kPrepareModule] = optimized(compile("prepare.comp", {}));
  }

  const Subject& subject_;
  std::string notice_;
  fs::path folder_;
  std::uint32_t own_size_;
  std::map<Slot, PassSource> passes_;
  std::vector<Target> targets_;
  std::set<std::string> in_use_;
  ExportedShaders result_;
};

}  // namespace

Macros export_macros(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  Variant without_params{.subgroup_size = subject.variant.subgroup_size, .bindings = subject.variant.bindings};
  Macros macros = contract_macros(subject.problem, without_params, {Slot::Top}, subject.limits);
  macros.insert({{"RECURSIVE", kernel.scheduled()->schedule == Schedule::Recursive},
                 {"THREE_STEP", kernel.scheduled()->schedule == Schedule::ThreeStep},
                 {"SINGLE_PASS", kernel.scheduled()->schedule == Schedule::SinglePass},
                 // Passing --vary-n is not enough: a stale state harms only where workgroups run side by side.
                 {"KEEPS_STATE", kernel.scheduled()->keeps_state && kernel.scheduled()->any_count},
                 {"SEPARATE_PARTIALS", kernel.scheduled()->separate_partials &&
                                           kernel.scheduled()->schedule != Schedule::SinglePass &&
                                           subject.problem.mode != Mode::Reduce}});
  return macros;
}

ExportedShaders export_shaders(const Subject& subject, const std::string& notice, const fs::path& folder) {
  return Builder(subject, notice, folder).build();
}

}  // namespace scanbench
