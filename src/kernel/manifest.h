// A kernel: a folder of shaders, described by its kernel.json.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "notation/names.h"
#include "scan/problem.h"

namespace scanbench {

enum class Schedule { Recursive, ThreeStep, SinglePass, Copy, Tiles };  // No manifest names the last: see in_scope.
enum class Slot { Up, Top, Down };

const Names& names_of(Schedule);
const Names& names_of(Slot);

using Params = std::map<std::string, std::uint32_t>;

struct Parameter {
  std::string name;                   // In upper case, as the shader sees it.
  std::vector<std::uint32_t> values;  // The default first.
};

struct Kernel {
  std::string name;
  std::filesystem::path folder;  // Empty for a baseline that is no shader.
  std::string description;
  std::vector<Parameter> parameters;
  std::string defaults;        // The Lua file that picks the first values for a case, if there is one.
  std::vector<Params> stress;  // Values that force a rare path, for `verify` to try.
  bool needs_subgroups = false;
  bool needs_forward_progress = false;

  // What it does, each with its default first. An empty list stands for all.
  std::vector<Type> types;
  std::vector<Op> ops;
  std::vector<Mode> modes;

  // Under contract 1.
  Schedule schedule = Schedule::SinglePass;
  std::map<Slot, std::string> passes;
  std::string workgroup;  // The shader for the workgroup scope, if it has one.
  bool keeps_state = false;
  bool any_count = false;  // The kept state stays right when the count changes from scan to scan.
  bool separate_partials = false;
  bool safe_in_place = false;
  std::set<std::string> own_macros;  // The TYPE_ and OP_ macros that the files in its folder name.

  // Under contract 2: the Lua file that says what to run.
  std::string plan;
  Names include_folders;                      // From the kernel's folder.
  std::map<std::string, std::string> family;  // Its member, by family_keys(): "segments" may be "rows:64".

  [[nodiscard]] std::uint32_t contract() const { return plan.empty() ? 1 : 2; }
  [[nodiscard]] Names parameter_names() const;

  // Why the manifest rules the problem out: "only the operators add, max". Empty if it does not.
  [[nodiscard]] std::string declines(const Problem& problem) const;
};

const Names& family_keys();

constexpr const char* kManifestName = "kernel.json";
constexpr std::uint32_t kMaxParameterValue = 0x7FFFFFFF;

// A kernel is named after its folder.
std::string kernel_name(const std::filesystem::path& folder);
Kernel load_kernel(const std::filesystem::path& folder);

// In the workgroup scope, a kernel is one `up` pass of its workgroup shader.
Kernel in_scope(Kernel kernel, Scope scope);

// Of what the manifest says, and of every file that the kernel reads, wherever it lies. How they were saved does not
// count.
std::string source_hash(const Kernel& kernel);

// What Kernel::own_macros holds.
std::set<std::string> case_macros_in(const Kernel& kernel);

// The name as a macro: trimmed and in upper case.
std::string macro_name(std::string_view name);

// Up to `most` combinations of the parameters' values: the first values, then those one step down one list, and so on.
std::vector<Params> combinations(const std::vector<Parameter>& parameters, std::size_t most);

// "ROWS=4 WORKGROUP_SIZE=256"
std::string format_params(const Params& params);

}  // namespace scanbench
