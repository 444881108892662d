// The cases of a group, prepared and side by side. One that fails drops out, and the others go on.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "worker/rig.h"

namespace scanbench {

struct Entry {
  const Case* spec;
  Row row;
  std::string repeat_command;
  std::unique_ptr<Runner> runner;
  double last_scan_seconds = 0;  // Wall time, with the eviction.
};

class Lineup {
 public:
  Lineup(Rig& rig, const Group& group);

  [[nodiscard]] Rig& rig() const { return rig_; }
  [[nodiscard]] const Group& group() const { return group_; }

  // Those that have not failed.
  std::vector<Entry*> live();

  // Runs `action` in the entry's name. A Failure that it throws ends the entry.
  void attempt(Entry& entry, const std::function<void()>& action);

  // Within an attempt: times a scan, under the timeout.
  Timing run(Entry& entry, std::uint32_t lead_in = 0);

  // Long work calls this now and then, or it would be taken for a hang.
  void show_life() const { rig_.announce(activity_); }

  std::vector<Row> take_rows();

 private:
  void prepare(Entry& entry);

  Rig& rig_;
  const Group& group_;
  Limits limits_;
  Workspace workspace_;
  std::vector<Entry> entries_;
  Activity activity_;
};

}  // namespace scanbench
