// A kernel: a folder described by its kernel.json, or a bare file that holds a function.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "base/names.h"
#include "problem/assumes.h"
#include "problem/problem.h"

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

// Contract 1: shaders that stand on kernels/include, run by one of the tool's schedules.
struct Scheduled {
  Schedule schedule = Schedule::SinglePass;
  std::map<Slot, std::string> passes;
  std::string workgroup;  // The shader for the workgroup scope, if it has one.
  bool keeps_state = false;
  bool any_count = false;  // The kept state stays right when the count changes from scan to scan.
  bool separate_partials = false;
  bool safe_in_place = false;
  bool needs_addresses = false;  // It works out addresses of its own, so descriptors cannot serve it.
};

// A kind of scan, by family_keys(): "segments" may be "rows:64".
using Family = std::map<std::string, std::string>;

// Contract 2: any shaders, run by a plan in Lua.
struct Planned {
  std::string plan;
  Names include_folders;  // From the kernel's folder.
  Family family;
  std::map<std::string, std::uint64_t> webgpu_limits;  // Those that it raises, by WebGPU's names.
};

// Contract 3: a function in Python, CUDA or C++, or for a runner of the kernel's own.
struct Function {
  std::string source;
  Names runner;  // A command. Empty for the tool's own, by the source's ending.
  Names include_folders;
  Names compiler_flags;
  Family family;
  bool takes_any_kind = false;  // It declines for itself what it cannot do.
  bool is_bare = false;         // It has no manifest, so its folder is not its own.

  [[nodiscard]] bool is_python() const;
  [[nodiscard]] bool is_cuda() const;
  [[nodiscard]] bool is_compiled() const { return runner.empty() && !is_python(); }
};

// The `cpu` baseline, which is code of the tool's own and has no folder.
struct Native {};

struct Kernel {
  std::string name;
  std::filesystem::path folder;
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
  Assumes assumes;
  std::variant<Native, Scheduled, Planned, Function> contract;  // Its index is the contract's number.

  // Each is null under another contract.
  [[nodiscard]] const Scheduled* scheduled() const { return std::get_if<Scheduled>(&contract); }
  [[nodiscard]] const Planned* planned() const { return std::get_if<Planned>(&contract); }
  [[nodiscard]] const Function* function() const { return std::get_if<Function>(&contract); }
  [[nodiscard]] const Native* native() const { return std::get_if<Native>(&contract); }

  // What load_kernel takes.
  [[nodiscard]] std::filesystem::path location() const;
  // The kind of scan that its manifest names, if any.
  [[nodiscard]] Family family() const;
  [[nodiscard]] Names parameter_names() const;
  // Why the manifest rules the problem out: "only the operators add, max". Empty if it does not.
  [[nodiscard]] std::string declines(const Problem& problem) const;
};

const Names& family_keys();

constexpr const char* kManifestName = "kernel.json";
constexpr std::uint32_t kMaxParameterValue = 0x7FFFFFFF;

// By its ending: .py, .cu or .cpp.
bool holds_function(const std::filesystem::path& file);

// A kernel is named after its folder, or a bare file after its stem.
std::string kernel_name(const std::filesystem::path& folder);
Kernel load_kernel(const std::filesystem::path& location);

// In the workgroup scope, a kernel is one `up` pass of its workgroup shader.
Kernel in_scope(Kernel kernel, Scope scope);

// Of what the manifest says, and of every file that the kernel reads, wherever it lies. How they were saved does not
// count. `includes` are the folders of --include.
std::string source_hash(const Kernel& kernel, const Names& includes = {});

// The name as a macro: trimmed and in upper case.
std::string macro_name(std::string_view name);

// Up to `most` combinations of the parameters' values: the first values, then those one step down one list, and so on.
std::vector<Params> combinations(const std::vector<Parameter>& parameters, std::size_t most);

// "ROWS=4 WORKGROUP_SIZE=256"
std::string format_params(const Params& params);

}  // namespace scanbench
