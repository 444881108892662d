// `tune`: a search for each kernel and workload, whose winners go into a profile as they are found.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "platform/output_file.h"
#include "supervisor/request.h"
#include "supervisor/search.h"

namespace scanbench {

// One kernel on one workload: a group with that one job for each size, in rising order.
struct Track {
  std::vector<Group> groups;
  std::vector<Parameter> parameters;  // The values to try.
};

class TuneRun {
 public:
  struct Watcher {
    std::function<void(const Group&)> on_begin;
    std::function<void(const Activity&)> on_tick;
    std::function<void(const TuningStep&)> on_step;
  };

  // Claims the file and starts the worker. An earlier profile of the same device keeps what this run does not replace.
  explicit TuneRun(const Request& request);

  [[nodiscard]] const Description& device() const { return supervisor_.device(); }
  [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // Whether it found any tuning.
  bool run(const Watcher& watcher);

 private:
  bool run_track(const Track& track, double deadline, const Watcher& watcher);

  double deadline_;
  std::vector<Track> tracks_;
  std::filesystem::path path_;
  std::optional<OutputClaim> claim_;
  Supervisor supervisor_;
  Profile profile_;
};

}  // namespace scanbench
