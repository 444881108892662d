// What the tool asks of its worker.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernel/choice.h"
#include "kernel/limits.h"
#include "results/row.h"

namespace scanbench {

constexpr std::uint64_t kDefaultSeed = 1;

// The same for every case of a run.
struct Settings {
  std::string device;
  Ceilings ceilings;
  std::uint64_t evict_bytes = std::uint64_t{256} << 20;
  double sample_seconds = 2;
  double timeout_seconds = 120;
  std::uint32_t repeat = 1;
  bool passes = false;
  bool validate = false;
  std::string save_output;
};

struct Case {
  std::string kernel;
  std::string folder;  // Empty for a built-in kernel.
  Choice choice;
  std::vector<Params> tuned;  // More parameter sets for a conformance run to try.
  bool asked = true;          // False for the copy that joins every timed group.
  std::size_t index = 0;      // Its place in the group that the supervisor was given.
};

enum class Task { Measure, Verify };

// The unit of work: the cases that share an input. They are checked and timed in turns, and saved together.
struct Group {
  Task task = Task::Measure;
  Problem problem;  // For Task::Verify, n = 0 asks for the conformance run over each kernel's awkward sizes.
  Cache cache = Cache::Cold;
  std::uint64_t seed = kDefaultSeed;
  std::string input;
  Ceilings ceilings;  // Lower still than those of the Settings.
  std::vector<Case> cases;
};

Case case_of(const Kernel& kernel);

// The row with its name and axes only.
Row blank_row(const Group& group, const Case& spec);

// The command that runs this case alone, with these parameters.
std::string repeat_command(const Settings& settings, const Group& group, const Case& spec, const Params& params);

}  // namespace scanbench
