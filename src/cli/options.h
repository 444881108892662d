// The options. Each is declared once, in options.cpp or as an axis of a case, and that gives its flag, its help, its
// key in configs, its schema and its completion.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "supervisor/request.h"

namespace scanbench {

enum Command : unsigned {
  kRun = 1,
  kVerify = 2,
  kTune = 4,
  kCompare = 8,
  kAb = 16,
  kExport = 32,
  kInspect = 64,
  kSweeps = kRun | kVerify | kTune | kAb,
  kVariants = kSweeps | kExport | kInspect  // All that choose variants.
};

// An option as the user gave it, still as text. A switch is "true" or "false".
struct Given {
  Names values;
  std::string origin;          // For messages: "--n", or "sweep.json: n".
  std::filesystem::path base;  // What relative paths start from.
};

using GivenOptions = std::map<std::string, Given>;

struct Option {
  // A flag replaces the config's value; but of Pairs, which are NAME=VALUE, it replaces only those with its names.
  enum Kind { Switch, Single, List, Pairs };

  std::string name;
  Kind kind;
  std::string value_name;
  unsigned commands;
  std::string help;
  std::function<void(Request&, const Given&)> apply;  // Null for those that say which config to take.
  std::function<Names()> choices;                     // What completion offers.
  bool shapes_workload = false;  // Whether each of a config's workloads may have a value of its own.

  [[nodiscard]] bool is_config_key() const { return (commands & kSweeps) != 0 && apply; }
};

// In the order in which they are applied. A name may stand twice, for different commands.
const std::vector<Option>& options();

}  // namespace scanbench
