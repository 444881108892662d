// What the supervisor asks of its worker.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cases/case.h"
#include "cases/settings.h"
#include "data/input_files.h"
#include "kernel/choice.h"

namespace scanbench {

constexpr std::uint64_t kDefaultSeed = 1;

// A case, with what the worker needs to run it.
struct Job {
  Case id;
  std::string folder;               // Or the bare file. Empty for a built-in kernel.
  Params preferred;                 // From the profile.
  std::vector<Params> tuned;        // At edge-case sizes: every parameter set of the profile.
  bool smallest = false;            // As in Choice.
  bool asked = true;                // False for the copy that joins every timed group.
  bool screened = false;            // Its variant passed the checks at small sizes in an earlier process.
  std::size_t index = 0;            // Its place in the group that the supervisor was given.
  std::uint64_t suited_to = 0;      // The count that picks its defaults, if that is not its own.
  Traces traces = Traces::Nothing;  // As in Choice.

  Assumes assumes;
  bool has_shaders = true;                   // A function has none, so subgroup sizes and bindings mean nothing to it.
  std::uint32_t fallback_subgroup_size = 0;  // If the case names none, and the device's own is not one that it assumes.
  Segments suited_columns;                   // As suited_to is for the count.
  bool sanitizes = false;                    // Its checks include the sanitizer.

  [[nodiscard]] Choice choice() const;

  // The same variant at another size. Columns may take another shape, of about that size.
  [[nodiscard]] Job resized(std::uint64_t n) const;
};
SCANBENCH_FIELDS(Job, id, folder, preferred, tuned, smallest, asked, screened, index, suited_to, traces, assumes,
                 has_shaders, fallback_subgroup_size, suited_columns, sanitizes)

enum class Task { Measure, Verify, Inspect, Probe };  // A probe asks only whether a kernel can run on the device.

// How hard `verify` looks for a mistake.
struct Search {
  std::uint32_t effort = 1;
  std::string pattern;  // If set, the only test pattern to try: "counts", or one variation of it, "counts:2".
  bool is_further_subgroup_size = false;  // The cases have had the whole search at another one.
};
SCANBENCH_FIELDS(Search, effort, pattern, is_further_subgroup_size)

// The unit of work: the cases that share a workload. They are checked and timed in turns, and saved together.
struct Group {
  Task task = Task::Measure;
  std::uint64_t seed = kDefaultSeed;
  InputFiles files;
  Ceilings ceilings;  // Lower still than those of the Settings.
  std::vector<Job> jobs;
  Search search;

  // For the axes on which all its cases agree.
  [[nodiscard]] const Case& workload() const { return jobs.at(0).id; }
};
SCANBENCH_FIELDS(InputFiles, values, heads)
SCANBENCH_FIELDS(Group, task, seed, files, ceilings, jobs, search)

// The words of the command that runs this case alone, with these parameters.
Names repeat_command(const Settings& settings, const Group& group, const Job& job, const Params& params);

}  // namespace scanbench
