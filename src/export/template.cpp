#include "export/template.h"

#include <algorithm>
#include <regex>
#include <sstream>
#include <vector>

#include "base/text_file.h"
#include "platform/system.h"

namespace scanbench {
namespace {

bool holds(const std::string& condition, const Macros& switches) {
  return std::ranges::any_of(split(condition, ' '), [&](const std::string& name) {
    return name.starts_with('!') ? switches.at(name.substr(1)) == 0 : switches.at(name) != 0;
  });
}

std::string fill_line(const std::string& line, const TemplateValues& values) {
  static const std::regex place(R"(@(\w+)@|\bscan_|\bSCAN_)");
  std::string filled;
  std::string rest = line;
  for (std::smatch match; std::regex_search(rest, match, place); rest = match.suffix()) {
    filled += match.prefix();
    const std::string key = match.str(1);
    if (key.empty()) {
      filled += (match.str() == "scan_" ? values.prefix : macro_name(values.prefix)) + '_';
    } else {
      filled += values.texts.contains(key) ? values.texts.at(key) : std::to_string(values.switches.at(key));
    }
  }
  return filled + rest;
}

}  // namespace

std::filesystem::path export_templates() { return resources_folder() / "templates" / "export"; }

std::string fill_template(const std::string& name, const TemplateValues& values) {
  std::string text;
  std::vector<bool> conditions;
  std::istringstream lines(read_text(export_templates() / name, kMaxConfigBytes));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("@if ")) {
      conditions.push_back(holds(line.substr(4), values.switches));
    } else if (line == "@else") {
      conditions.back() = !conditions.back();
    } else if (line == "@end") {
      conditions.pop_back();
    } else if (std::ranges::count(conditions, false) == 0) {
      text += line.starts_with("@include ") ? fill_template(line.substr(9), values) : fill_line(line, values) + '\n';
    }
  }
  return text;
}

}  // namespace scanbench
