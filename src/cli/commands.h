// The commands. Each returns its exit code, or throws an Error.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "supervisor/request.h"
#include "supervisor/supervisor.h"

namespace scanbench {

constexpr int kCannotTell = 125;  // What makes `git bisect run` skip a commit. It takes any other failure as "bad".

int run_command(const Request& request, std::optional<Supervisor> started);  // A timing run, or verify.
int tune_command(const Request& request);
int ab_command(const Request& request);
int export_command(const Request& request);
int inspect_command(const Request& request);
int dry_run_command(const Request& request);
int compare_command(const Request& request, const std::string& base_path, const std::string& new_path);
int devices_command(bool as_json);
int kernels_command(const Names& names, bool as_json);
const Names& starter_languages();
int new_command(const std::string& folder, const std::string& from, const std::string& language);
int new_operator_command(const std::string& folder);
int new_from_shaders_command(const std::string& folder, const Names& shader_paths, const Names& macros,
                             const Names& include_paths);

// The command that the words ask for, ready to run. The first word is the program's name.
std::function<int()> parse_arguments(const Names& words);

}  // namespace scanbench
