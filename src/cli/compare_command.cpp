#include <algorithm>
#include <set>

#include "cli/commands.h"
#include "notation/numbers.h"
#include "results/compare.h"
#include "results/result_file.h"

namespace scanbench {
namespace {

// One side of a comparison: a file, or the shards of one run.
struct Run {
  std::string path;
  Results results;
  std::string unfinished;  // Why, if it is.

  [[nodiscard]] Json key(const char* name) const { return results.run().value(name, Json()); }

  [[nodiscard]] std::string title() const {
    const std::string label = key("label").is_string() ? key("label").get<std::string>() : "";
    return fmt::format("{}{}{}, driver {}", label, label.empty() ? "" : ", ", results.device(), results.driver());
  }
};

Run read_shards(const std::string& folder) {
  std::set<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (folded(entry.path().extension().string()) == ".json") paths.insert(entry.path());
  }
  if (paths.empty()) throw usage_error("{} has no .json files", folder);

  Run run{folder};
  std::set<std::uint64_t> shards;
  std::uint64_t count = 0;
  for (const auto& path : paths) {
    const Run shard{path.string(), read_results(path)};
    if (shards.empty()) run.results.context = shard.results.context;
    interpret_json(shard.path, [&] {
      if (shards.empty()) count = whole_number(shard.key("shard").at(1), kMaxCases);
      if (shard.key("suite") != run.key("suite") || shard.key("profile") != run.key("profile") ||
          shard.key("shard").at(1) != count || shard.results.device() != run.results.device() ||
          shard.results.driver() != run.results.driver() ||
          !shards.insert(whole_number(shard.key("shard").at(0), count)).second) {
        throw usage_error("it is not another shard of the run in {}", paths.begin()->string());
      }
    });
    if (!shard.results.complete()) run.unfinished = shard.path + " is unfinished";
    run.results.rows.insert(run.results.rows.end(), shard.results.rows.begin(), shard.results.rows.end());
  }
  if (shards.size() < count) run.unfinished = fmt::format("{} has {} of {} shards", folder, shards.size(), count);
  return run;
}

Run read_run(const std::string& path) {
  if (std::filesystem::is_directory(path)) return read_shards(path);
  Run run{path, read_results(path)};
  if (!run.results.complete()) run.unfinished = path + " is unfinished";
  return run;
}

double parse_threshold(const std::string& given) {
  const std::string text = trimmed(given);
  if (!text.ends_with('%')) throw usage_error(R"("{}" needs its % sign, as in 3%)", text);
  return parse_real(text.substr(0, text.size() - 1), 0, 1000) / 100;
}

Names warnings_about(const Run& base, const Run& changed, bool force) {
  Names warnings;
  if (base.results.device() != changed.results.device()) {
    warnings.push_back(fmt::format("the devices differ: {} and {}", base.results.device(), changed.results.device()));
  }
  for (const Run* run : {&base, &changed}) {
    if (!run->unfinished.empty()) warnings.push_back(run->unfinished);
  }
  if (!warnings.empty() && !force) throw usage_error("{}; add --force to compare all the same", joined(warnings, "; "));
  for (const char* key : {"version", "profile", "timer", "evict_bytes", "lowered_limits"}) {
    if (base.key(key) == changed.key(key)) continue;
    warnings.push_back(
        fmt::format("the runs differ in {}: {} and {}", key, dump_json(base.key(key)), dump_json(changed.key(key))));
  }
  return warnings;
}

}  // namespace

int compare_command(const CompareRequest& request) {
  const double threshold = in_context("--threshold", [&] { return parse_threshold(request.threshold); });
  const auto format = static_cast<Format>(choose_name(request.format, names_of(Format{}), "--format"));
  const Run base = read_run(request.base);
  const Run changed = read_run(request.changed);
  const Comparison comparison{base.title(),
                              changed.title(),
                              threshold,
                              request.strict,
                              warnings_about(base, changed, request.force),
                              compare_rows(base.results.rows, changed.results.rows, threshold, request.ignore_params)};
  fmt::print("{}", format_comparison(comparison, format));
  return comparison.exit_code();
}

}  // namespace scanbench
