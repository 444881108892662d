#include "results/stored_run.h"

#include <set>

#include "notation/error.h"
#include "notation/text_file.h"

namespace scanbench {

StoredRun read_run(const std::string& path) {
  const auto files = std::filesystem::is_directory(path) ? json_files_in(path) : std::vector<std::filesystem::path>{path};
  if (files.empty()) throw usage_error("{} has no .json files", path);

  StoredRun run;
  std::set<std::uint64_t> shards;
  for (const auto& file : files) {
    const Results shard = read_results(file);
    if (shards.empty()) run.results.provenance = shard.provenance;
    const auto refuse = [&](const std::string& why) {
      throw usage_error("{}: it is not another shard of the run in {}: {}", file.string(), files[0].string(), why);
    };
    for (const Difference& difference : differences(shard.provenance, run.results.provenance)) {
      if (difference.is_in({Aspect::Device, Aspect::Driver, Aspect::Sweep, Aspect::Profile})) {
        refuse("it is from another " + difference.what);
      }
      if (difference.aspect == Aspect::Shard) continue;
      run.cautions.push_back(fmt::format("{} is from another {} than {}", file.string(), difference.what,
                                         files[0].string()));
    }
    if (shard.provenance.shards != run.results.provenance.shards || !shards.insert(shard.provenance.shard).second) {
      refuse(fmt::format("it is shard {}/{}", shard.provenance.shard, shard.provenance.shards));
    }
    if (!shard.provenance.complete) run.unfinished = file.string() + " is unfinished";
    run.results.rows.insert(run.results.rows.end(), shard.rows.begin(), shard.rows.end());
  }
  const std::uint64_t count = run.results.provenance.shards;
  if (files[0] != path && shards.size() < count) {
    run.unfinished = fmt::format("{} has {} of {} shards", path, shards.size(), count);
  }
  return run;
}

}  // namespace scanbench
