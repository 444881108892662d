#include "results/result_file.h"

#include <set>
#include <system_error>

#include "platform/system.h"

namespace scanbench {
namespace {

enum Section { kBenchmarks, kNotMeasured, kVerified };
constexpr std::array kSectionKeys{"benchmarks", "not_measured", "verified"};

Section section_of(const Row& row) {
  if (row.status) return kNotMeasured;
  return row.measured() ? kBenchmarks : kVerified;
}

template <typename Write>
void writing_to(const std::filesystem::path& path, Write write) {
  try {
    if (exists(path) && !is_regular_file(path))
      throw usage_error("cannot write {}: it is not a regular file", path.string());
    create_directories(absolute(path).parent_path());
    write();
  } catch (const std::system_error& error) {
    throw usage_error("cannot write {}: {}", path.string(), error.code().message());
  }
}

}  // namespace

std::string Results::device() const { return run().at("device").at("name").get<std::string>(); }

std::string Results::driver() const {
  const Json& device = run().at("device");
  return device.at("driver").get<std::string>() + " " + device.at("driver_version").get<std::string>();
}

Results parse_results(const Json& json) {
  if (!json.contains("context") || !json["context"].contains("scanbench")) {
    throw usage_error("not a scanbench result file: it has no context.scanbench");
  }
  Results results{json["context"], {}};
  const std::uint64_t format =
      in_context("format", [&] { return whole_number(results.run().at("format"), UINT32_MAX); });
  if (format != kResultFormat) {
    throw usage_error("it has format {}, and this scanbench reads format {}; use a newer scanbench", format,
                      kResultFormat);
  }
  // What every reader relies on.
  static_cast<void>(std::tuple(results.complete(), results.device(), results.driver()));

  std::set<std::string> names;
  for (const Section section : {kBenchmarks, kNotMeasured, kVerified}) {
    const char* key = kSectionKeys.at(section);
    if (section == kVerified && !json.contains(key)) continue;
    for (const Json& item : json.at(key).get_ref<const Json::array_t&>()) {
      const Row& row = results.rows.emplace_back(interpret_json(key, [&] { return item.get<Row>(); }));
      if (section_of(row) != section) throw usage_error(R"(the row "{}" does not belong in {})", row.name, key);
      if (!names.insert(row.name).second) throw usage_error(R"(the name "{}" appears twice)", row.name);
    }
  }
  return results;
}

Results read_results(const std::filesystem::path& path) { return read_json_file(path, kMaxResultBytes, parse_results); }

void write_file(const std::filesystem::path& path, const std::string& contents) {
  writing_to(path, [&] { replace_file(path, contents); });
}

void require_writable(const std::filesystem::path& path) {
  writing_to(path, [&] {
    const auto probe = weakly_canonical(absolute(path)).concat(".scanbench-probe");
    replace_file(probe, "");
    remove(probe);
  });
}

ResultFile::ResultFile(std::filesystem::path path, Json context)
    : path_(std::move(path)), context_(std::move(context)) {
  context_["scanbench"]["complete"] = false;
}

void ResultFile::add(const Row& row) {
  Json json = row;
  if (row.status) json["reason"] = without_private_names(row.reason);
  std::string& section = sections_.at(section_of(row));
  section.append(section.empty() ? "\n" : ",\n").append(dump_json(json));
  unsaved_ = true;
}

void ResultFile::save_if_due() {
  const auto start = Clock::now();
  if (!unsaved_ || start < next_save_ || path_.empty() || path_ == "-") return;
  write_file(path_, text());
  unsaved_ = false;
  next_save_ = start + 20 * (Clock::now() - start);
}

void ResultFile::finish(bool complete) {
  context_["scanbench"]["complete"] = complete;
  if (path_ == "-") {
    fmt::print("{}", text());
  } else if (!path_.empty()) {
    write_file(path_, text());
  }
}

std::string ResultFile::text() const {
  std::string text = "{\n\"context\": " + dump_json(context_, 2);
  for (const Section section : {kBenchmarks, kNotMeasured, kVerified}) {
    if (section == kVerified && sections_[section].empty()) continue;
    text.append(",\n\"").append(kSectionKeys.at(section)).append("\": [").append(sections_.at(section)).append("\n]");
  }
  return text.append("\n}\n");
}

}  // namespace scanbench
