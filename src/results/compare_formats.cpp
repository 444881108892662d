// A comparison as text, Markdown, JUnit or JSON.
#include <algorithm>

#include "base/json.h"
#include "base/numbers.h"
#include "base/quoting.h"
#include "results/compare.h"

namespace scanbench {
namespace {

std::string time_or_dash(double ns) { return ns > 0 ? format_time(ns) : "-"; }

std::string percent_change(const Change& change) {
  if (!change.compared()) return "-";
  return fmt::format("{:+.1f}% ({:+.1f} to {:+.1f})", 100 * (change.new_ns / change.base_ns - 1),
                     100 * (change.ratio_low - 1), 100 * (change.ratio_high - 1));
}

std::string summary(const Comparison& comparison) {
  Names counts;
  for (std::size_t i = 0; i < names_of(Verdict{}).size(); ++i) {
    const auto verdict = static_cast<Verdict>(i);
    if (comparison.count(verdict) > 0)
      counts.push_back(fmt::format("{} {}", comparison.count(verdict), name_of(verdict)));
  }
  const char* outcome = comparison.exit_code() != kPassed ? "Failed" : comparison.decided() ? "Passed" : "Undecided";
  return fmt::format("{} at a threshold of {:g}%: {}", outcome, 100 * comparison.threshold, joined(counts));
}

// What the summary alone would hide.
Names remarks(const Comparison& comparison) {
  constexpr std::size_t kMostNamed = 10;
  Names failing;
  bool rests_on_two_processes = false;
  for (const auto& change : comparison.changes) {
    if (change.fails_on_both) failing.push_back(change.name);
    rests_on_two_processes |= change.counts_against() && change.processes == 2;
  }
  Names texts;
  if (const std::size_t count = failing.size(); count > 0) {
    failing.resize(std::min(count, kMostNamed));
    texts.push_back(fmt::format("Failing on both sides: {}{}", joined(failing),
                                count > kMostNamed ? fmt::format(", and {} more", count - kMostNamed) : ""));
  }
  if (rests_on_two_processes) {
    texts.emplace_back(
        "One run a side cannot show how much runs differ. On a machine with other work, confirm it with a folder of "
        "repeated runs, or with scanbench ab.");
  }
  return texts;
}

std::string as_text(const Comparison& comparison) {
  std::string text =
      fmt::format("base: {}\nnew:  {}\n", on_one_line(comparison.base_title), on_one_line(comparison.new_title));
  for (const auto& warning : comparison.warnings) text += "warning: " + on_one_line(warning) + "\n";
  std::size_t width = 0;
  for (const auto& change : comparison.changes) width = std::max(width, change.name.size());
  const auto line = [&](const Names& cells) {
    text += trimmed(on_one_line(fmt::format("{:<12}  {:<{}} {:>11} {:>11}  {:<24}  {}", cells[0], cells[1], width,
                                            cells[2], cells[3], cells[4], cells[5]))) +
            "\n";
  };
  text += '\n';
  line({"verdict", "case", "base", "new", "change in time (interval)", ""});
  for (const auto& change : comparison.changes) {
    line({name_of(change.verdict), change.name, time_or_dash(change.base_ns), time_or_dash(change.new_ns),
          percent_change(change), change.note});
  }
  text += "\n" + summary(comparison) + "\n";
  for (const auto& remark : remarks(comparison)) text += on_one_line(remark) + "\n";
  return text;
}

std::string as_markdown(const Comparison& comparison) {
  std::string text = fmt::format("### {}\n\n- Base: {}\n- New: {}\n", summary(comparison),
                                 in_markdown(comparison.base_title), in_markdown(comparison.new_title));
  for (const auto& warning : comparison.warnings) text += "- **Warning:** " + in_markdown(warning) + "\n";
  for (const auto& remark : remarks(comparison)) text += "- " + in_markdown(remark) + "\n";
  const std::string head =
      "\n| Verdict | Case | Base | New | Change in time (interval) | Note |\n|---|---|--:|--:|--:|---|\n";
  std::string notable;
  std::string rest;
  for (const auto& change : comparison.changes) {
    (change.verdict < Verdict::Same ? notable : rest) += fmt::format(
        "| {} | {} | {} | {} | {} | {} |\n", name_of(change.verdict), in_markdown(change.name),
        time_or_dash(change.base_ns), time_or_dash(change.new_ns), percent_change(change), in_markdown(change.note));
  }
  if (!notable.empty()) text += head + notable;
  if (!rest.empty()) text += "\n<details><summary>The other cases</summary>\n" + head + rest + "\n</details>\n";
  return text;
}

std::string as_junit(const Comparison& comparison) {
  std::string cases;
  std::size_t failures = 0;
  std::size_t skipped = 0;
  for (const auto& change : comparison.changes) {
    const bool undecided = change.verdict == Verdict::Inconclusive;
    const bool fails = change.counts_against() || (change.undecided() && comparison.strict);
    const bool skips = !fails && (undecided || change.verdict == Verdict::Unmeasured);
    failures += fails ? 1 : 0;
    skipped += skips ? 1 : 0;
    const std::string message =
        in_xml(trimmed(fmt::format("{}: {} to {}, {} {}", name_of(change.verdict), time_or_dash(change.base_ns),
                                   time_or_dash(change.new_ns), percent_change(change), change.note)));
    cases += fmt::format(R"(    <testcase classname="scanbench" name="{}" time="{:.9f}">)", in_xml(change.name),
                         change.new_ns / 1e9);
    if (fails || skips) cases += fmt::format(R"(<{} message="{}"/>)", fails ? "failure" : "skipped", message);
    cases += fmt::format("<system-out>{}</system-out></testcase>\n", message);
  }
  std::string properties;
  const auto property = [&](const char* name, const std::string& value) {
    properties += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", name, in_xml(value));
  };
  property("base", comparison.base_title);
  property("new", comparison.new_title);
  for (const auto& warning : comparison.warnings) property("warning", warning);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="scanbench compare" tests="{}" failures="{}" errors="0" skipped="{}">
    <properties>
{}    </properties>
{}  </testsuite>
</testsuites>
)",
                     comparison.changes.size(), failures, skipped, properties, cases);
}

std::string as_json(const Comparison& comparison) {
  Json json = {{"format", 1},
               {"base", comparison.base_title},
               {"new", comparison.new_title},
               {"threshold", comparison.threshold},
               {"passed", comparison.exit_code() == kPassed},
               {"decided", comparison.decided()},
               {"warnings", comparison.warnings}};
  for (const auto& name : names_of(Verdict{})) json["counts"][name] = 0;
  for (const auto& change : comparison.changes) {
    Json& count = json["counts"][name_of(change.verdict)];
    count = count.get<int>() + 1;
    Json item = {{"name", change.name}, {"verdict", name_of(change.verdict)}, {"note", change.note}};
    if (!change.gates()) item["gates"] = false;
    if (change.fails_on_both) item["fails_on_both"] = true;
    if (change.base_ns > 0) item["base_ns"] = change.base_ns;
    if (change.new_ns > 0) item["new_ns"] = change.new_ns;
    if (change.compared()) {
      item["processes"] = change.processes;
      item["ratio"] = change.new_ns / change.base_ns;
      item["ratio_interval"] = {change.ratio_low, change.ratio_high};
    }
    json["cases"].push_back(item);
  }
  return dump_json(json, 2) + "\n";
}

}  // namespace

const Names& names_of(Format /*tag*/) {
  static const Names names{"text", "markdown", "junit", "json"};
  return names;
}

std::string format_comparison(const Comparison& comparison, Format format) {
  if (format == Format::Markdown) return as_markdown(comparison);
  if (format == Format::Junit) return as_junit(comparison);
  return format == Format::JsonText ? as_json(comparison) : as_text(comparison);
}

}  // namespace scanbench
