// Where a run's results go, and what is recorded about the run.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cli/request.h"
#include "results/result_file.h"

namespace scanbench {

// A new name in results/, such as results/run-20261225-170242-3fa9.json for the stem "run".
std::filesystem::path default_path(const std::string& stem);

// With --resume, what the --out file holds. Otherwise refuses to replace what is not a complete result file.
std::optional<Results> earlier_results(const Request& request);

// Refuses to continue a file from another device, driver, sweep or code.
void require_same_run(const Request& request, const Results& earlier, const Json& context);

// Checks that there is one case to save, and that saving it can work and loses nothing.
void prepare_saved_output(const Request& request, const std::vector<Group>& groups);

Json identity_json(const Description& device);

Json make_context(const Request& request, const Description& device, const Profile& profile,
                  const std::string& sweep_hash);

// The lines above the table.
std::string heading(const Description& device, const Profile& profile);

}  // namespace scanbench
