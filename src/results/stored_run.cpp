#include "results/stored_run.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/hash.h"
#include "base/text_file.h"

namespace scanbench {
namespace {

[[noreturn]] void refuse(const std::filesystem::path& file, const std::filesystem::path& first,
                         const std::string& why) {
  throw usage_error("{} is not another shard or a repeat of the run in {}: {}", file.string(), first.string(), why);
}

StoredRun read_folder(const std::string& folder) {
  const std::vector<std::filesystem::path> files = json_files_in(folder);
  if (files.empty()) throw usage_error("{} has no .json files", folder);

  StoredRun run;
  const Provenance& first = run.results.provenance;
  std::map<std::uint64_t, std::vector<std::filesystem::path>> shards;
  std::map<std::string, std::size_t> places;
  std::set<std::string> contents;
  for (const auto& file : files) {
    const auto [provenance, rows] = read_results(file);
    if (shards.empty()) run.results.provenance = provenance;
    for (const Difference& difference : differences(provenance, first)) {
      using enum Aspect;
      if (difference.is_in({Device, Driver, Sweep, Profile}))
        refuse(file, files[0], "it has another " + difference.what);
      if (difference.aspect == Shard) continue;
      run.cautions.push_back(fmt::format("{} has another {} than {}", file.filename().string(), difference.what,
                                         files[0].filename().string()));
    }
    if (provenance.shards != first.shards) refuse(file, files[0], "its sweep was cut into another number of shards");
    shards[provenance.shard].push_back(file);
    if (!provenance.complete) run.unfinished = file.filename().string() + " is unfinished";
    if (!contents.insert(hash_file(file)).second) continue;  // A copy of a file is no new evidence.
    for (const CaseResult& row : rows) {
      const auto [place, is_new] = places.emplace(row.id.name(), run.results.rows.size());
      is_new ? run.results.rows.push_back(row) : add_repeat(run.results.rows[place->second], row);
    }
  }

  const auto [rarest, commonest] =
      std::ranges::minmax_element(shards, {}, [](const auto& each) { return each.second.size(); });
  if (rarest->second.size() < commonest->second.size()) {
    refuse(commonest->second.back(), files[0],
           fmt::format("shard {} is there more often than shard {}", commonest->first, rarest->first));
  }
  if (shards.size() < first.shards) {
    run.unfinished =
        fmt::format("{} has {} of {} shards", files[0].parent_path().filename().string(), shards.size(), first.shards);
  }
  return run;
}

}  // namespace

StoredRun read_run(const std::string& path) {
  if (std::filesystem::is_directory(path)) return read_folder(path);
  StoredRun run{read_results(path)};
  if (!run.results.provenance.complete)
    run.unfinished = std::filesystem::path(path).filename().string() + " is unfinished";
  return run;
}

}  // namespace scanbench
