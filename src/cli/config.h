// Config files: options as JSON.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "cli/options.h"

namespace scanbench {

struct Config {
  GivenOptions options;
  Suite suite;
  std::vector<std::pair<std::string, GivenOptions>> workloads;  // Each with its title.
};

Config parse_config(const std::string& text, const std::filesystem::path& path);

// A file, or the name of a shipped config.
Config read_config(const std::string& name);

// What schemas/config.schema.json holds.
std::string config_schema();

std::filesystem::path configs_folder();

// The names of the .json files in a shipped folder.
Names shipped_names(const std::filesystem::path& folder);

// The file that `text` names from `base`; or, for a bare word that is no file, that name's .json in `shipped`.
std::filesystem::path file_or_shipped(const std::string& text, const std::filesystem::path& base,
                                      const std::filesystem::path& shipped);

}  // namespace scanbench
