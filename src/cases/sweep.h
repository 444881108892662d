// A sweep: the axes whose product is the cases of a run.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cases/job.h"

namespace scanbench {

struct Sweep {
  Task task = Task::Measure;
  std::vector<Kernel> kernels;
  std::vector<Type> types;
  std::vector<Op> ops;
  std::vector<Mode> modes;
  std::vector<Cache> caches;
  std::vector<std::uint64_t> sizes;                      // {0} for a conformance run. An input file sets its own.
  std::vector<std::uint32_t> subgroup_sizes;             // {0} for the device's own.
  std::map<std::string, std::vector<Parameter>> params;  // By kernel: the values that the user set.
  std::string input;
  std::uint64_t seed = kDefaultSeed;
};

// The size changes fastest, so each variant is compiled once. Refuses a sweep that is empty or over the limit.
std::vector<Group> expand(const Sweep& sweep);

// Every `count`th group, from number `shard`, counting from 1.
std::vector<Group> shard_of(std::vector<Group> groups, std::uint64_t shard, std::uint64_t count);

// Tells sweeps apart by their cases and by what else changes their figures.
std::string sweep_hash(const std::vector<Group>& groups, const Settings& settings);

}  // namespace scanbench
