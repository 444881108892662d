#include "base/error.h"
#include "cli/commands.h"
#include "platform/streams.h"
#include "results/stored_run.h"

namespace scanbench {
namespace {

// A gate is there to compare drivers, builds and kernels, so those differences are no news.
Names warnings_about(const StoredRun& base, const StoredRun& changed, bool force) {
  using enum Aspect;
  Names obstacles;
  Names warnings;
  for (const Difference& difference : differences(base.results.provenance, changed.results.provenance)) {
    if (difference.is_in({Driver, Build, Sweep, Shard, Kernels})) continue;
    (difference.aspect == Device ? obstacles : warnings).push_back(describe(difference));
  }
  for (const StoredRun* run : {&base, &changed}) {
    if (!run->unfinished.empty()) obstacles.push_back(run->unfinished);
    warnings.insert(warnings.end(), run->cautions.begin(), run->cautions.end());
  }
  if (!obstacles.empty() && !force) {
    throw usage_error("{}; add --force to compare all the same", joined(obstacles, "; "));
  }
  warnings.insert(warnings.begin(), obstacles.begin(), obstacles.end());
  return warnings;
}

}  // namespace

int compare_command(const Request& request, const std::string& base_path, const std::string& new_path) {
  const StoredRun base = read_run(base_path);
  const StoredRun changed = read_run(new_path);
  const Comparison comparison{
      base.results.provenance.title(),
      changed.results.provenance.title(),
      request.threshold,
      request.strict,
      warnings_about(base, changed, request.force),
      compare_rows(base.results.rows, changed.results.rows, request.threshold, request.ignore_params, request.filters)};
  print_bytes(format_comparison(comparison, request.format));
  return comparison.exit_code();
}

}  // namespace scanbench
