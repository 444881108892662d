// What the user asked of a timing run, `verify` or `tune`, checked and in types.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cases/profile.h"
#include "cases/sweep.h"
#include "cli/options.h"

namespace scanbench {

struct Request {
  Sweep sweep;
  Settings settings;
  std::optional<Profile> profile;  // Nothing for `auto`, which depends on the device.
  Suite suite;
  Names command;
  std::string label;
  std::filesystem::path out;  // Empty if the user named none.
  std::uint64_t shard = 1;
  std::uint64_t shards = 1;
  double budget_seconds = 120;
  bool strict = false;
  bool force = false;
  bool resume = false;
  bool dry_run = false;
};

// Flags override the config. For `param` and `limit` they do so name by name.
Request make_request(Command command, const GivenOptions& flags, const Config& config);

}  // namespace scanbench
