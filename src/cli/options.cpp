#include "cli/options.h"

#include <algorithm>
#include <array>

#include "notation/json.h"
#include "platform/system.h"

namespace scanbench {
namespace {

constexpr auto kOptions = std::to_array<Option>({
    {"kernel", Option::List, "NAME", kEveryCommand, "A built-in kernel, a kernel's folder, or all (default)"},
    {"n", Option::List, "SIZE", kEveryCommand,
     "Elements: 1e8, 64Ki, 2^20+1, 2^10..2^28, 1k..1M:x10 (default 2^24; verify: awkward sizes)"},
    {"type", Option::List, "TYPE", kEveryCommand,
     "u32 (default), i32, f32, u64, i64, f64, u32x2, u32x4, u32x16, or all"},
    {"op", Option::List, "OP", kEveryCommand, "add (default), mul, min, max, and, or, xor, affine, or all"},
    {"mode", Option::List, "MODE", kEveryCommand, "inclusive (default), exclusive, reduce, or all"},
    {"cache", Option::List, "CACHE", kEveryCommand,
     "cold evicts the caches before each scan (default; verify: warm); warm does not"},
    {"subgroup-size", Option::List, "LANES", kEveryCommand, "Subgroup sizes to require (default: the device's own)"},
    {"param", Option::List, "[KERNEL:]NAME=V,...", kEveryCommand,
     "Values for a kernel parameter; see scanbench kernels"},
    {"profile", Option::Single, "FILE", kRun | kVerify,
     "Tuned parameters: auto (default), none, a shipped name, or a file from scanbench tune"},
    {"device", Option::Single, "DEVICE", kEveryCommand, "An index, part of a name, gpu or cpu (default: the best GPU)"},
    {"limit", Option::List, "NAME=V", kEveryCommand,
     "Lowers a limit or removes a feature of the device; see scanbench devices"},
    {"seed", Option::Single, "INTEGER", kEveryCommand, "Seed of the generated data (default 1)"},
    {"input", Option::Single, "FILE", kEveryCommand, "Scans this raw little-endian array (.bin or .raw); sets n"},
    {"save-output", Option::Single, "FILE", kRun | kVerify, "Writes one case's output in the same form"},
    {"sample-time", Option::Single, "SECONDS", kRun | kTune,
     "The most sampling for one case; always three samples or more (default 2; tune: 0.1)"},
    {"timeout", Option::Single, "SECONDS", kEveryCommand, "The longest that one scan may take (default 120)"},
    {"evict-mib", Option::Single, "MIB", kEveryCommand,
     "What a cold case overwrites: several times the last-level cache (default 256)"},
    {"passes", Option::Switch, "", kRun, "Also times each pass"},
    {"repeat", Option::Single, "N", kVerify,
     "Checks each case N more times on changing data, to find races (default 1)"},
    {"budget", Option::Single, "SECONDS", kTune, "The time to search for (default 120)"},
    {"validate", Option::Switch, "", kEveryCommand,
     "Runs under the Vulkan validation layers; a finding fails the case"},
    {"strict", Option::Switch, "", kEveryCommand, "An unsupported case fails"},
    {"out", Option::Single, "FILE", kEveryCommand,
     "The file to write, or - for stdout (default: a new file in results/; verify: none)"},
    {"force", Option::Switch, "", kEveryCommand, "Lets --out replace an unfinished result file, or any other file"},
    {"resume", Option::Switch, "", kRun | kVerify, "Runs only the cases that the --out file lacks"},
    {"shard", Option::Single, "K/N", kRun | kVerify, "Runs part K of N, counting from 1"},
    {"label", Option::Single, "TEXT", kRun | kVerify, "A name for this run in reports"},
    {"dry-run", Option::Switch, "", kEveryCommand, "Lists the cases and the memory that they need, and runs nothing"},
    {"config", Option::Single, "FILE", kEveryCommand,
     "A JSON file of these options, or quick, ci, standard or peak; flags override it"},
});

Names list_text(const Json& value) {
  if (!value.is_array()) return {scalar_text(value)};
  if (value.empty()) throw usage_error("the list is empty");
  Names texts;
  for (const auto& item : value) texts.push_back(scalar_text(item));
  return texts;
}

// {"ROWS": [4, 8]} says what --param ROWS=4,8 does.
Names option_text(const Option& option, const Json& value) {
  const bool takes_pairs = std::string_view(option.value_name).find('=') != std::string_view::npos;
  Names texts;
  if (takes_pairs && value.is_object()) {
    for (const auto& [name, values] : value.items()) texts.push_back(name + "=" + joined(list_text(values), ","));
    return texts;
  }
  texts = list_text(value);
  if (option.kind != Option::List && texts.size() > 1) throw usage_error("expected one value, not a list");
  return texts;
}

Suite read_suite(const Json& value) {
  if (value.is_string()) return {value.get<std::string>(), 1};
  const Json suite = with_known_keys(value, {"name", "version"});
  return {suite.at("name").get<std::string>(), whole_number(suite.value("version", Json(1)), UINT32_MAX)};
}

}  // namespace

std::span<const Option> options() { return kOptions; }

Config parse_config(const std::string& text, const std::filesystem::path& path) {
  Names keys;
  for (const auto& option : kOptions) keys.emplace_back(option.name);
  std::erase(keys, "config");
  keys.insert(keys.end(), {"suite", "$schema"});

  Config config;
  const Json json = interpret_json(path.string(), [&] { return with_known_keys(parse_json(text), keys); });
  for (const auto& option : kOptions) {
    if (!json.contains(option.name)) continue;
    const std::string origin = path.string() + ": " + option.name;
    config.options[option.name] = {interpret_json(origin, [&] { return option_text(option, json[option.name]); }),
                                   origin, path.parent_path()};
  }
  if (json.contains("suite"))
    config.suite = interpret_json(path.string() + ": suite", [&] { return read_suite(json["suite"]); });
  return config;
}

std::filesystem::path file_or_shipped(const std::string& text, const std::filesystem::path& base,
                                      const std::filesystem::path& shipped) {
  std::error_code ignored;
  if (text.find_first_of("./") != std::string::npos || is_regular_file(base / text, ignored)) return base / text;
  Names names;
  for (const auto& entry : std::filesystem::directory_iterator(shipped, ignored)) {
    if (entry.path().extension() == ".json") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return shipped / (names[choose_name(text, names, "file or shipped name")] + ".json");
}

Config read_config(const std::string& name) {
  const std::filesystem::path path = file_or_shipped(name, {}, data_folder() / "configs");
  return parse_config(read_file(path, kMaxConfigBytes), path);
}

}  // namespace scanbench
