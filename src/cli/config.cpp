#include "cli/config.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/json.h"
#include "platform/system.h"

namespace scanbench {
namespace {

constexpr const char* kSchemaFrame = R"({
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "title": "scanbench config",
  "description": "The keys are the flags' names, in any letter case. `scanbench schema` writes this file.",
  "type": "object",
  "additionalProperties": false,
  "$defs": {
    "switch": {"type": "boolean"},
    "single": {"type": ["number", "string"]},
    "list": {"anyOf": [{"$ref": "#/$defs/single"}, {"type": "array", "items": {"$ref": "#/$defs/single"}, "minItems": 1}]},
    "pairs": {"anyOf": [{"type": "object", "additionalProperties": {"$ref": "#/$defs/list"}}, {"$ref": "#/$defs/list"}]}
  },
  "properties": {
    "$schema": {"type": "string"},
    "suite": {"description": "Names the sweep in results and reports", "type": ["string", "object"], "required": ["name"],
              "properties": {"name": {"type": "string"}, "version": {"type": "integer", "minimum": 0}},
              "additionalProperties": false})";

Names list_text(const Json& value) {
  if (!value.is_array()) return {scalar_text(value)};
  if (value.empty()) throw usage_error("the list is empty");
  Names texts;
  for (const auto& item : value) texts.push_back(scalar_text(item));
  return texts;
}

// {"ROWS": [4, 8]} says what --param ROWS=4,8 does.
Names option_text(const Option& option, const Json& value) {
  Names texts;
  if (option.kind == Option::Pairs && value.is_object()) {
    for (const auto& [name, values] : value.items()) texts.push_back(name + "=" + joined(list_text(values), ","));
    return texts;
  }
  texts = list_text(value);
  if (option.kind < Option::List && texts.size() > 1) throw usage_error("expected one value, not a list");
  return texts;
}

Suite read_suite(const Json& value) {
  if (value.is_string()) return {value.get<std::string>(), 1};
  const Json suite = with_known_keys(value, {"name", "version"});
  return {suite.at("name").get<std::string>(), whole_number(suite.value("version", Json(1)), UINT32_MAX)};
}

// A name that stands twice in the options is one key.
std::vector<const Option*> config_keys() {
  std::vector<const Option*> keys;
  for (const Option& option : options()) {
    const auto is_twin = [&](const Option* key) { return key->name == option.name; };
    if (option.is_config_key() && std::ranges::none_of(keys, is_twin)) keys.push_back(&option);
  }
  return keys;
}

Names workload_keys() {
  Names keys{"title"};
  for (const Option* option : config_keys()) {
    if (option->shapes_workload) keys.push_back(option->name);
  }
  return keys;
}

GivenOptions read_options(const Json& json, const std::string& place, const std::filesystem::path& base) {
  GivenOptions given;
  for (const Option* option : config_keys()) {
    if (!json.contains(option->name)) continue;
    const std::string origin = place + ": " + option->name;
    const Names values = interpret_json(origin, [&] { return option_text(*option, json[option->name]); });
    if (!values.empty()) given[option->name] = {values, origin, base};
  }
  return given;
}

void read_workloads(const Json& list, const std::filesystem::path& path, Config& config) {
  const std::string place = path.string() + ": workloads";
  if (!list.is_array() || list.empty()) throw usage_error("{}: expected a list of one or more objects", place);
  std::set<std::string> titles;
  for (const Json& item : list) {
    const Json json = interpret_json(place, [&] { return with_known_keys(item, workload_keys()); });
    const std::string title = interpret_json(place, [&] { return trimmed(json.value("title", "")); });
    if (title.empty() || !titles.insert(title).second) throw usage_error("{}: each needs a title of its own", place);
    config.workloads.emplace_back(title, read_options(json, fmt::format("{}: {}", place, title), path.parent_path()));
  }
}

}  // namespace

Config parse_config(const std::string& text, const std::filesystem::path& path) {
  Names keys;
  for (const Option* option : config_keys()) keys.push_back(option->name);
  keys.insert(keys.end(), {"suite", "workloads", "$schema"});

  const Json json = interpret_json(path.string(), [&] { return with_known_keys(parse_json(text), keys); });
  Config config{read_options(json, path.string(), path.parent_path())};
  if (json.contains("workloads")) read_workloads(json["workloads"], path, config);
  if (json.contains("suite")) {
    config.suite = interpret_json(path.string() + ": suite", [&] { return read_suite(json["suite"]); });
  }
  return config;
}

Config read_config(const std::string& name) {
  const std::filesystem::path path = file_or_shipped(name, {}, configs_folder());
  return parse_config(read_text(path, kMaxConfigBytes), path);
}

std::string config_schema() {
  constexpr std::array kKinds{"switch", "single", "list", "pairs"};
  std::string text = kSchemaFrame;
  text += fmt::format(R"(,
    "workloads": {{"description": "The suite's jobs, each with values of its own", "type": "array", "minItems": 1,
                  "items": {{"type": "object", "required": ["title"], "additionalProperties": {{"$ref": "#/$defs/pairs"}},
                            "propertyNames": {{"enum": {}}}}}}})",
                      dump_json(workload_keys()));
  for (const Option* option : config_keys()) {
    text += fmt::format(R"(,{}    "{}": {{"description": {}, "$ref": "#/$defs/{}"}})", '\n', option->name,
                        dump_json(option->help), kKinds.at(option->kind));
  }
  return text + "\n  }\n}\n";
}

std::filesystem::path configs_folder() { return data_folder() / "configs"; }

Names shipped_names(const std::filesystem::path& folder) {
  Names names;
  for (const auto& path : json_files_in(folder)) names.push_back(path.stem().string());
  return names;
}

std::filesystem::path file_or_shipped(const std::string& text, const std::filesystem::path& base,
                                      const std::filesystem::path& shipped) {
  std::error_code ignored;
  if (text.find_first_of("./") != std::string::npos || is_regular_file(base / text, ignored)) return base / text;
  const Names names = shipped_names(shipped);
  return shipped / (names[choose_name(text, names, "file or shipped name")] + ".json");
}

}  // namespace scanbench
