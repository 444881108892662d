// The options of a timing run, `verify` and `tune`. One table serves the flags, their help and the config file's keys.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "notation/names.h"

namespace scanbench {

enum Command : unsigned { kRun = 1, kVerify = 2, kTune = 4, kEveryCommand = 7 };

struct Option {
  enum Kind { Switch, Single, List };

  const char* name;
  Kind kind;
  const char* value_name;
  unsigned commands;
  const char* help;
};

std::span<const Option> options();

// An option as the user gave it, still as text. A switch is "true" or "false".
struct Given {
  Names values;
  std::string origin;          // For messages: "--n", or "sweep.json: n".
  std::filesystem::path base;  // What relative paths start from.
};

using GivenOptions = std::map<std::string, Given>;

struct Suite {
  std::string name;
  std::uint64_t version = 0;
};

struct Config {
  GivenOptions options;
  Suite suite;
};

Config parse_config(const std::string& text, const std::filesystem::path& path);

// The file that `text` names from `base`; or, for a bare word that is no file, that name's .json in `shipped`.
std::filesystem::path file_or_shipped(const std::string& text, const std::filesystem::path& base,
                                      const std::filesystem::path& shipped);

// A file, or the name of a shipped config.
Config read_config(const std::string& name);

}  // namespace scanbench
