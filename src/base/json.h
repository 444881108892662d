// Reading the JSON files that users write or keep, within the stated limits.
#pragma once

#include <cstdint>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "base/error.h"
#include "base/names.h"
#include "base/text_file.h"

namespace scanbench {

using Json = nlohmann::ordered_json;

// Accepts comments. Refuses deep nesting and repeated keys.
Json parse_json(const std::string& text);

// Strict JSON on one line, whatever bytes the strings hold.
std::string dump_json(const Json& json, int indent = -1);

// The object with its keys spelt as in `keys`. An unknown key is an error that suggests the nearest.
Json with_known_keys(const Json& object, const Names& keys);

std::string describe(const Json::exception& error);

// Runs `interpret`, which may take any JSON for the right shape: a mismatch becomes a usage error that says `where`.
template <typename Interpret>
auto interpret_json(const std::string& where, Interpret interpret) {
  return in_context(where, [&] {
    try {
      return interpret();
    } catch (const Json::exception& error) {
      throw Error(kBadUsage, describe(error));
    }
  });
}

template <typename Interpret>
auto read_json_file(const std::filesystem::path& path, std::uint64_t max_bytes, Interpret interpret) {
  const std::string text = read_text(path, max_bytes);
  return interpret_json(path.string(), [&] { return interpret(parse_json(text)); });
}

template <typename Enum>
Enum read_name(const Json& json, const char* key) {
  return static_cast<Enum>(choose_name(json.at(key).get<std::string>(), names_of(Enum{}), key));
}

// A string, number or boolean, as it would be typed after a flag.
std::string scalar_text(const Json& value);

// The library would convert a negative or fractional number silently.
std::uint64_t whole_number(const Json& value, std::uint64_t highest);

}  // namespace scanbench
