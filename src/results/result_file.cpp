#include "results/result_file.h"

#include <set>

#include "base/json.h"
#include "platform/system.h"
#include "results/privacy.h"

namespace scanbench {
namespace {

enum Section { kBenchmarks, kNotMeasured, kVerified };
constexpr std::array kSectionKeys{"benchmarks", "not_measured", "verified"};

Section section_of(const CaseResult& row) {
  if (row.failure() != nullptr) return kNotMeasured;
  return row.measured() != nullptr ? kBenchmarks : kVerified;
}

}  // namespace

ResultFile parse_results(const std::string& text) {
  const Json json = parse_json(text);
  if (!json.contains("context") || !json["context"].contains("scanbench")) {
    throw usage_error("not a scanbench result file: it has no context.scanbench");
  }
  ResultFile results{read_context(json["context"]), {}};
  std::set<std::string> names;
  for (const Section section : {kBenchmarks, kNotMeasured, kVerified}) {
    const char* key = kSectionKeys.at(section);
    if (section == kVerified && !json.contains(key)) continue;
    for (const Json& item : json.at(key).get_ref<const Json::array_t&>()) {
      const CaseResult& row = results.rows.emplace_back(interpret_json(key, [&] { return item.get<CaseResult>(); }));
      const std::string name = row.id.name();
      if (section_of(row) != section) throw usage_error(R"(the row "{}" does not belong in {})", name, key);
      if (!names.insert(name).second) throw usage_error(R"(the name "{}" appears twice)", name);
    }
  }
  return results;
}

ResultFile read_results(const std::filesystem::path& path) {
  const std::string text = read_text(path, kMaxResultBytes);
  return interpret_json(path.string(), [&] { return parse_results(text); });
}

void ResultText::add(CaseResult row, const Names& paths) {
  if (auto* failure = std::get_if<Failed>(&row.outcome)) failure->repeat = public_command(failure->repeat);
  Json json = row;
  const auto make_public = [&](Json& text) { text = public_text(text.get<std::string>(), row.id.kernel, paths); };
  if (json.contains("reason")) make_public(json["reason"]);
  for (const char* key : {"notes", "warnings"}) {
    for (std::size_t i = 0; json.contains(key) && i < json[key].size(); ++i) make_public(json[key][i]["message"]);
  }
  std::string& section = sections_.at(section_of(row));
  section.append(section.empty() ? "\n" : ",\n").append(dump_json(json));
}

std::string ResultText::with(const Provenance& provenance) const {
  std::string text = "{\n\"context\": " + dump_json(context_json(provenance), 2);
  for (const Section section : {kBenchmarks, kNotMeasured, kVerified}) {
    if (section == kVerified && sections_[section].empty()) continue;
    text.append(",\n\"").append(kSectionKeys.at(section)).append("\": [").append(sections_.at(section)).append("\n]");
  }
  return text.append("\n}\n");
}

}  // namespace scanbench
