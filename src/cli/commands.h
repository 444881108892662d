// The commands. Each returns its exit code, or throws an Error.
#pragma once

#include <functional>
#include <string>

#include "cli/request.h"

namespace scanbench {

int run_command(const Request& request);  // A timing run, or verify.
int tune_command(const Request& request);
int dry_run_command(const Request& request);
int devices_command(bool as_json);
int kernels_command(const Names& names, bool as_json);
int new_command(const std::string& folder, const std::string& from);

struct CompareRequest {
  std::string base;
  std::string changed;
  std::string threshold = "3%";
  std::string format = "text";
  bool ignore_params = false;
  bool force = false;
  bool strict = false;
};

int compare_command(const CompareRequest& request);

// The command that the words ask for, ready to run. The first word is the program's name.
std::function<int()> parse_arguments(const Names& words);

}  // namespace scanbench
