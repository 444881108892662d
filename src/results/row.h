// The record of one case. schemas/result.schema.json describes its JSON.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "kernel/manifest.h"
#include "scan/failure.h"
#include "scan/runner.h"

namespace scanbench {

struct Warning {
  std::string code;
  std::string message;
};

struct Row {
  std::string name;
  std::string kernel;
  Problem problem;
  Cache cache = Cache::Cold;

  // What ran.
  Params params;
  std::uint32_t subgroup_size = 0;
  std::uint64_t tile = 0;
  std::uint64_t scratch_bytes = 0;
  std::uint32_t registers = 0;
  std::string shader_hash;

  // Set if the case did not pass. It then has no samples.
  std::optional<Status> status;
  std::string reason;

  // Floats.
  std::optional<double> max_error;
  std::optional<bool> reproducible;
  std::string output_hash;

  // Timing runs.
  std::vector<double> samples_ns;
  double host_ns = 0;
  double control_ns = 0;
  std::optional<double> fraction_of_copy;
  std::vector<PassTime> passes;
  std::vector<Warning> warnings;

  [[nodiscard]] bool measured() const { return !samples_ns.empty(); }
  [[nodiscard]] bool failed() const { return status && status != Status::Unsupported; }
  [[nodiscard]] double median_ns() const;

  // Counts each input and output byte once, whatever the kernel really moves.
  [[nodiscard]] double bytes_per_second() const;
  [[nodiscard]] double items_per_second() const;
};

void to_json(nlohmann::ordered_json& json, const Row& row);
void from_json(const nlohmann::ordered_json& json, Row& row);

// The part of the name after the six axes: "/ROWS:4", or nothing.
std::string name_suffix(const Row& row);

}  // namespace scanbench
