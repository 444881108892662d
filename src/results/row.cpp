#include "results/row.h"

#include <algorithm>
#include <cmath>

#include "kernel/catalog.h"
#include "notation/json.h"
#include "notation/numbers.h"
#include "results/statistics.h"

namespace scanbench {
namespace {

constexpr double kShortestNs = 1e-3;
constexpr double kLongestNs = 1e18;

// Whole numbers are written without a fraction, which keeps long lists of samples short.
Json nanoseconds(double ns) {
  const double rounded = std::round(ns * 1000) / 1000;
  return rounded == std::floor(rounded) ? Json(static_cast<std::int64_t>(rounded)) : Json(rounded);
}

void write_timing(Json& json, const Row& row) {
  const Summary summary = summarize(row.samples_ns);
  json["run_name"] = row.name;
  json["run_type"] = "iteration";
  json["real_time"] = summary.median;
  json["cpu_time"] = row.host_ns;
  json["time_unit"] = "ns";
  json["iterations"] = row.samples_ns.size();
  json["threads"] = 1;
  json["bytes_per_second"] = std::round(row.bytes_per_second());
  json["items_per_second"] = std::round(row.items_per_second());
  json["fraction_of_copy"] = row.fraction_of_copy ? Json(*row.fraction_of_copy) : Json();
  json["quartiles_ns"] = {nanoseconds(summary.lower_quartile), nanoseconds(summary.upper_quartile)};
  json["interval_ns"] = {nanoseconds(summary.low), nanoseconds(summary.high)};
  if (row.control_ns > 0) json["control_ns"] = nanoseconds(row.control_ns);
  for (const auto& pass : row.passes)
    json["passes"].push_back({{"name", pass.name}, {"time_ns", nanoseconds(pass.time_ns)}});
  json["warnings"] = Json::array();
  for (const auto& warning : row.warnings)
    json["warnings"].push_back({{"code", warning.code}, {"message", warning.message}});
  for (const double sample : row.samples_ns) json["samples_ns"].push_back(nanoseconds(sample));
}

void read_timing(const Json& json, Row& row) {
  json.at("samples_ns").get_to(row.samples_ns);
  const auto is_time = [](double ns) { return ns >= kShortestNs && ns <= kLongestNs; };
  if (row.samples_ns.empty() || !std::ranges::all_of(row.samples_ns, is_time)) {
    throw usage_error("samples_ns must be a list of positive times");
  }
  row.host_ns = json.value("cpu_time", 0.0);
  row.control_ns = json.value("control_ns", 0.0);
  if (json.value("fraction_of_copy", Json()).is_number()) row.fraction_of_copy = json["fraction_of_copy"].get<double>();
  for (const auto& pass : json.value("passes", Json::array())) {
    row.passes.push_back({pass.at("name").get<std::string>(), pass.at("time_ns").get<double>()});
  }
  for (const auto& warning : json.value("warnings", Json::array())) {
    row.warnings.push_back({warning.at("code").get<std::string>(), warning.at("message").get<std::string>()});
  }
}

std::uint64_t read_count(const Json& json, const char* key, std::uint64_t highest) {
  return json.contains(key) ? in_context(key, [&] { return whole_number(json[key], highest); }) : 0;
}

}  // namespace

double Row::median_ns() const { return summarize(samples_ns).median; }

double Row::bytes_per_second() const {
  const std::uint64_t outputs = kernel == kCopyBaseline ? problem.n : problem.outputs();
  return static_cast<double>((problem.n + outputs) * info(problem.type).bytes) / median_ns() * 1e9;
}

double Row::items_per_second() const { return static_cast<double>(problem.n) / median_ns() * 1e9; }

void to_json(Json& json, const Row& row) {
  json = {{"name", row.name},
          {"kernel", row.kernel},
          {"type", name_of(row.problem.type)},
          {"op", name_of(row.problem.op)},
          {"mode", name_of(row.problem.mode)},
          {"cache", name_of(row.cache)},
          {"n", row.problem.n},
          {"params", row.params}};
  if (row.status) {
    json["status"] = name_of(*row.status);
    json["reason"] = row.reason;
    return;
  }
  json["subgroup_size"] = row.subgroup_size;
  if (row.tile > 0) json["tile"] = row.tile;
  if (row.registers > 0) json["registers"] = row.registers;
  json["scratch_bytes"] = row.scratch_bytes;
  json["shader_hash"] = row.shader_hash;
  if (row.max_error) json["max_error"] = *row.max_error;
  if (row.reproducible) json["reproducible"] = *row.reproducible;
  if (!row.output_hash.empty()) json["output_hash"] = row.output_hash;
  if (row.measured()) write_timing(json, row);
}

void from_json(const Json& json, Row& row) {
  json.at("name").get_to(row.name);
  json.at("kernel").get_to(row.kernel);
  row.problem = {read_name<Type>(json, "type"), read_name<Op>(json, "op"), read_name<Mode>(json, "mode"),
                 whole_number(json.at("n"), kMaxSize)};
  row.cache = read_name<Cache>(json, "cache");
  const Json params = json.value("params", Json::object());
  for (const auto& [name, value] : params.items()) {
    row.params[name] = static_cast<std::uint32_t>(whole_number(value, kMaxParameterValue));
  }
  if (json.contains("status")) row.status = read_name<Status>(json, "status");
  row.reason = json.value("reason", "");
  row.subgroup_size = static_cast<std::uint32_t>(read_count(json, "subgroup_size", UINT32_MAX));
  row.registers = static_cast<std::uint32_t>(read_count(json, "registers", UINT32_MAX));
  row.tile = read_count(json, "tile", UINT64_MAX);
  row.scratch_bytes = read_count(json, "scratch_bytes", UINT64_MAX);
  row.shader_hash = json.value("shader_hash", "");
  if (json.contains("max_error")) row.max_error = json["max_error"].get<double>();
  if (json.contains("reproducible")) row.reproducible = json["reproducible"].get<bool>();
  row.output_hash = json.value("output_hash", "");
  if (json.contains("real_time") && !row.status) read_timing(json, row);
}

std::string name_suffix(const Row& row) {
  constexpr int kAxes = 6;
  std::size_t at = 0;
  for (int axis = 0; axis < kAxes && at != std::string::npos; ++axis) at = row.name.find('/', at + 1);
  return at == std::string::npos ? "" : row.name.substr(at);
}

}  // namespace scanbench
