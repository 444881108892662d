#include "kernel/manifest.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <type_traits>

#include "base/hash.h"
#include "base/json.h"
#include "base/lists.h"
#include "kernel/assumes_json.h"
#include "kernel/lexer.h"
#include "kernel/webgpu_limits.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kLatestContract = 3;
constexpr std::size_t kMaxParameters = 32;
constexpr std::size_t kMaxValues = 256;

template <typename Read>
auto read_key(const Json& manifest, const char* key, Read read) {
  if (!manifest.contains(key)) throw usage_error(R"(the key "{}" is missing)", key);
  return interpret_json(key, [&] { return read(manifest[key]); });
}

template <typename T>
T read_optional(const Json& manifest, const char* key, T otherwise) {
  return interpret_json(key, [&] { return manifest.value(key, otherwise); });
}

std::string existing_file(const Kernel& kernel, const std::string& name) {
  std::string file = trimmed(name);
  std::error_code ignored;
  if (!is_regular_file(kernel.folder / file, ignored)) throw usage_error(R"(the folder has no file "{}")", file);
  return file;
}

std::map<Slot, std::string> read_passes(const Json& json, const Kernel& kernel, Schedule schedule) {
  const bool climbs = schedule == Schedule::Recursive || schedule == Schedule::ThreeStep;
  const Names needed = climbs ? names_of(Slot{}) : Names{"top"};
  const Json files = with_known_keys(json, needed);
  std::map<Slot, std::string> passes;
  for (const auto& slot : needed) {
    passes[static_cast<Slot>(choose_name(slot, names_of(Slot{}), "pass"))] = read_key(
        files, slot.c_str(), [&](const Json& value) { return existing_file(kernel, value.get<std::string>()); });
  }
  return passes;
}

// One name, or a list of them.
template <typename Enum>
std::vector<Enum> read_claims(const Json& manifest, const char* key, const char* what) {
  if (!manifest.contains(key)) return {};
  return read_key(manifest, key, [&](const Json& names) {
    if (names.empty() || names.is_object()) throw usage_error("expected a list of one {} or more", what);
    std::vector<Enum> claims;
    for (const auto& name : names) {
      Enum claim{};
      if constexpr (std::is_same_v<Enum, Type>) {
        claim = type_named(name.get<std::string>());
      } else {
        claim = static_cast<Enum>(choose_name(name.get<std::string>(), names_of(Enum{}), what));
      }
      add_once(claims, claim);
    }
    return claims;
  });
}

Parameter read_parameter(const std::string& name, const Json& values) {
  Parameter parameter{macro_name(name), {}};
  if (!is_identifier(parameter.name) || parameter.name[0] == '_')
    throw usage_error("a parameter's name must be a letter, then letters, digits and underscores");
  if (values.empty() || values.is_object() || values.size() > kMaxValues) {
    throw usage_error("expected a list of 1 to {} whole numbers", kMaxValues);
  }
  for (const auto& json : values) {
    const auto value = static_cast<std::uint32_t>(whole_number(json, kMaxParameterValue));
    add_once(parameter.values, value);
  }
  return parameter;
}

std::vector<Parameter> read_parameters(const Json& json) {
  if (!json.is_object() || json.size() > kMaxParameters) {
    throw usage_error(R"(expected up to {} parameters, as in {{"ITEMS": [4, 2]}})", kMaxParameters);
  }
  std::vector<Parameter> parameters;
  for (const auto& item : json.items()) {
    parameters.push_back(in_context(item.key(), [&] { return read_parameter(item.key(), item.value()); }));
  }
  return parameters;
}

std::vector<Params> read_stress(const Json& json, const Kernel& kernel) {
  const auto is_object = [](const Json& each) { return each.is_object(); };
  if (!json.is_array() || json.size() > kMaxValues || !std::all_of(json.begin(), json.end(), is_object)) {
    throw usage_error(R"(expected a list of values for parameters, as in [{{"POLLS": 0}}])");
  }
  const Names names = kernel.parameter_names();
  std::vector<Params> sets;
  for (const auto& values : json) {
    Params& params = sets.emplace_back();
    for (const auto& item : values.items()) {
      params[names[choose_name(item.key(), names, "parameter")]] =
          static_cast<std::uint32_t>(whole_number(item.value(), kMaxParameterValue));
    }
  }
  return sets;
}

void read_schedule(const Json& manifest, Kernel& kernel) {
  Scheduled& scheduled = kernel.contract.emplace<Scheduled>();
  scheduled.keeps_state = read_optional(manifest, "keeps_state", false);
  scheduled.any_count = read_optional(manifest, "any_count", false);
  scheduled.separate_partials = read_optional(manifest, "separate_partials", false);
  scheduled.safe_in_place = read_optional(manifest, "safe_in_place", false);
  scheduled.needs_addresses = read_optional(manifest, "needs_addresses", false);
  scheduled.schedule = read_key(manifest, "schedule", [](const Json& value) {
    return static_cast<Schedule>(choose_name(value.get<std::string>(), names_of(Schedule{}), "schedule"));
  });
  scheduled.passes =
      read_key(manifest, "passes", [&](const Json& value) { return read_passes(value, kernel, scheduled.schedule); });
  if (manifest.contains("workgroup")) {
    scheduled.workgroup = read_key(manifest, "workgroup",
                                   [&](const Json& file) { return existing_file(kernel, file.get<std::string>()); });
  }
}

Names read_folders(const Json& names, const Kernel& kernel) {
  if (names.is_object()) throw usage_error("expected a list of folders");
  Names folders;
  for (const auto& name : names) {
    std::error_code ignored;
    if (!is_directory(kernel.folder / folders.emplace_back(trimmed(name.get<std::string>())), ignored))
      throw usage_error(R"(there is no folder "{}", seen from the kernel's)", folders.back());
  }
  return folders;
}

Names include_folders_in(const Json& manifest, const Kernel& kernel) {
  if (!manifest.contains("include_folders")) return {};
  return read_key(manifest, "include_folders", [&](const Json& names) { return read_folders(names, kernel); });
}

Family family_in(const Json& manifest) {
  if (!manifest.contains("family")) return {};
  return read_key(manifest, "family", [](const Json& json) {
    const Json keys = with_known_keys(json, family_keys());
    Family family;
    for (const auto& item : keys.items()) family[item.key()] = folded(item.value().get<std::string>());
    return family;
  });
}

// An ordinary shader is written for one job, so here no list stands for all.
void read_plan(const Json& manifest, Kernel& kernel) {
  Planned& planned = kernel.contract.emplace<Planned>();
  const std::string plan = read_optional(manifest, "plan", std::string("plan.lua"));
  planned.plan = in_context("plan", [&] { return existing_file(kernel, plan); });
  planned.include_folders = include_folders_in(manifest, kernel);
  planned.family = family_in(manifest);
  if (manifest.contains("webgpu_limits"))
    planned.webgpu_limits = read_key(manifest, "webgpu_limits", read_webgpu_limits);
  if (kernel.types.empty()) kernel.types = {Problem{}.type};
  if (kernel.ops.empty()) kernel.ops = {Problem{}.op};
  if (kernel.modes.empty()) kernel.modes = {Problem{}.mode};
}

void read_function(const Json& manifest, Kernel& kernel) {
  Function& function = kernel.contract.emplace<Function>();
  function.source =
      read_key(manifest, "source", [&](const Json& file) { return existing_file(kernel, file.get<std::string>()); });
  function.runner = read_optional(manifest, "runner", Names());
  if (function.runner.empty() && !holds_function(function.source))
    throw usage_error(R"("source" must end in .py, .cu or .cpp, unless the manifest names a "runner")");
  function.include_folders = include_folders_in(manifest, kernel);
  function.compiler_flags = read_optional(manifest, "compiler_flags", Names());
  function.takes_any_kind = manifest.value("family", Json()) == "any";
  if (!function.takes_any_kind) function.family = family_in(manifest);
  if (kernel.ops.empty()) kernel.ops = {Problem{}.op};
}

// The keys that only some contracts have, by the contract's number.
const std::map<std::uint64_t, Names> kContractKeys{
    {1,
     {"schedule", "passes", "workgroup", "keeps_state", "any_count", "separate_partials", "safe_in_place",
      "needs_addresses"}},
    {2, {"plan", "include_folders", "family", "webgpu_limits"}},
    {3, {"source", "runner", "compiler_flags", "include_folders", "family"}}};

Names manifest_keys() {
  std::set<std::string> keys{"$schema",       "contract", "description",     "types",
                             "ops",           "modes",    "parameters",      "defaults",
                             "stress",        "assumes",  "needs_subgroups", "needs_forward_progress",
                             "propagates_nan"};
  for (const auto& [contract, own] : kContractKeys) keys.insert(own.begin(), own.end());
  return {keys.begin(), keys.end()};
}

void refuse_keys_of_others(const Json& manifest, std::uint64_t contract) {
  for (const auto& [other, keys] : kContractKeys) {
    for (const std::string& key : keys) {
      if (manifest.contains(key) && !find_name(key, kContractKeys.at(contract)))
        throw usage_error(R"("{}" needs "contract": {}, and this manifest has contract {})", key, other, contract);
    }
  }
}

void require_some_case(const Kernel& kernel) {
  if (kernel.types.empty() || kernel.ops.empty()) return;
  if (std::ranges::find_first_of(kernel.types, kernel.ops, goes_with) != kernel.types.end()) return;
  throw usage_error(R"(none of its "types" goes with its "ops": {} needs {})", name_of(kernel.ops[0]),
                    op_needs(kernel.ops[0]));
}

void read_manifest(const Json& json, Kernel& kernel) {
  const Json manifest = with_known_keys(json, manifest_keys());
  const std::uint64_t contract =
      in_context("contract", [&] { return whole_number(manifest.value("contract", Json(1)), UINT32_MAX); });
  if (contract < 1 || contract > kLatestContract) {
    throw usage_error("it needs kernel contract {}, and this scanbench has 1 to {}", contract, kLatestContract);
  }
  refuse_keys_of_others(manifest, contract);
  kernel.description = read_optional(manifest, "description", std::string());
  kernel.needs_subgroups = read_optional(manifest, "needs_subgroups", false);
  kernel.needs_forward_progress = read_optional(manifest, "needs_forward_progress", false);
  kernel.types = read_claims<Type>(manifest, "types", "type");
  kernel.ops = read_claims<Op>(manifest, "ops", "operator");
  kernel.modes = read_claims<Mode>(manifest, "modes", "mode");
  (contract == 1 ? read_schedule : contract == 2 ? read_plan : read_function)(manifest, kernel);
  require_some_case(kernel);
  if (manifest.contains("assumes")) kernel.assumes = read_key(manifest, "assumes", read_assumes);
  kernel.assumes.propagates_nan = read_optional(manifest, "propagates_nan", kernel.assumes.propagates_nan);
  if (manifest.contains("parameters")) kernel.parameters = read_key(manifest, "parameters", read_parameters);
  if (manifest.contains("defaults")) {
    kernel.defaults = read_key(manifest, "defaults",
                               [&](const Json& file) { return existing_file(kernel, file.get<std::string>()); });
  }
  if (manifest.contains("stress")) {
    kernel.stress = read_key(manifest, "stress", [&](const Json& value) { return read_stress(value, kernel); });
  }
}

Kernel bare_kernel(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!is_regular_file(file, ignored)) throw usage_error(R"(there is no file "{}")", file.string());
  return {.name = kernel_name(file.stem()),
          .folder = file.has_parent_path() ? file.parent_path() : ".",
          .ops = {Problem{}.op},
          .contract = Function{.source = file.filename().string(), .is_bare = true}};
}

}  // namespace

const Names& names_of(Schedule /*tag*/) {
  static const Names names{"recursive", "three-step", "single-pass", "copy"};
  return names;
}

const Names& names_of(Slot /*tag*/) {
  static const Names names{"up", "top", "down"};
  return names;
}

const Names& family_keys() {
  static const Names keys{"segments", "direction", "placement", "init", "out_type"};
  return keys;
}

bool holds_function(const std::filesystem::path& file) {
  return find_name(file.extension().string(), {".py", ".cu", ".cpp"}).has_value();
}

bool Function::is_python() const { return runner.empty() && folded(source).ends_with(".py"); }

bool Function::is_cuda() const { return runner.empty() && folded(source).ends_with(".cu"); }

std::filesystem::path Kernel::location() const {
  return function() != nullptr && function()->is_bare ? folder / function()->source : folder;
}

Family Kernel::family() const {
  return planned() != nullptr ? planned()->family : function() != nullptr ? function()->family : Family();
}

Names Kernel::parameter_names() const {
  Names names;
  for (const auto& parameter : parameters) names.push_back(parameter.name);
  return names;
}

std::string kernel_name(const std::filesystem::path& folder) {
  std::string name = (absolute(folder) / "").lexically_normal().parent_path().filename().string();
  const auto separates = [](unsigned char letter) {
    return letter < ' ' || letter == ',' || letter == ':' || letter == '"';
  };
  if (name.empty() || std::ranges::any_of(name, separates)) {
    throw usage_error(
        R"(a kernel is named after its folder or file, and "{}" must have no comma, colon, quote or control character)",
        name);
  }
  return name;
}

Kernel load_kernel(const std::filesystem::path& location) {
  std::error_code ignored;
  if (holds_function(location) && !is_directory(location, ignored)) return bare_kernel(location);
  Kernel kernel;
  kernel.name = kernel_name(location);
  kernel.folder = location;
  read_json_file(location / kManifestName, kMaxConfigBytes, [&](const Json& json) { read_manifest(json, kernel); });
  return kernel;
}

Kernel in_scope(Kernel kernel, Scope scope) {
  if (scope == Scope::Device) return kernel;
  auto& scheduled = std::get<Scheduled>(kernel.contract);
  scheduled.schedule = Schedule::Tiles;
  scheduled.passes = {{Slot::Up, scheduled.workgroup}};
  return kernel;
}

}  // namespace scanbench
