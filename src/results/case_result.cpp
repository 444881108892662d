#include "results/case_result.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/numbers.h"
#include "base/quoting.h"
#include "results/statistics.h"

namespace scanbench {

std::string Failed::in_full() const {
  return repeat.empty() ? reason : reason + "\nRepeat it with: " + shell_command(repeat);
}

std::string Coverage::in_words() const {
  return fmt::format("up to n = {}{}{}", format_size(largest_n),
                     subgroup_sizes.empty() ? "" : ", in subgroups of " + in_a_list(subgroup_sizes),
                     on_cpu_driver ? ", on a CPU driver" : "");
}

void Verified::merge(const Verified& other) {
  max_error = std::max(max_error, other.max_error);
  if (other.reproducible) reproducible = reproducible.value_or(true) && *other.reproducible;
  for (const Warning& note : other.notes) {
    if (std::ranges::count(notes, note.code, &Warning::code) == 0) notes.push_back(note);
  }
  coverage.largest_n = std::max(coverage.largest_n, other.coverage.largest_n);
  coverage.subgroup_sizes.insert(other.coverage.subgroup_sizes.begin(), other.coverage.subgroup_sizes.end());
  coverage.on_cpu_driver = coverage.on_cpu_driver || other.coverage.on_cpu_driver;
}

double Measured::median_ns() const { return summarize(samples_ns).median; }

std::vector<double> Measured::process_times() const {
  return process_ns.empty() ? std::vector{trimmed_mean(samples_ns)} : process_ns;
}

const Verified* CaseResult::verified() const {
  return measured() != nullptr ? &measured()->verified : std::get_if<Verified>(&outcome);
}

std::vector<Warning> CaseResult::notes() const {
  std::vector<Warning> all;
  for (const std::string& warning : variant.warnings) all.push_back({"compiler_warning", warning});
  if (verified() != nullptr) all.insert(all.end(), verified()->notes.begin(), verified()->notes.end());
  return all;
}

Case CaseResult::shown() const {
  Case sized = id;
  if (failure() != nullptr && !id.has_size()) sized.problem.n = failure()->at_n;
  return sized;
}

double CaseResult::median_ns() const { return measured() != nullptr ? measured()->median_ns() : 0; }

double CaseResult::bytes_per_second() const {
  const Problem& problem = id.problem;
  const auto copied = static_cast<double>(2 * problem.n * problem.input_bytes());
  return (id.role() == Role::Copy ? copied : problem.bytes_moved()) / median_ns() * 1e9;
}

double CaseResult::items_per_second() const {
  return static_cast<double>(id.problem.n) * id.problem.scans() / median_ns() * 1e9;
}

void add_repeat(CaseResult& all, const CaseResult& repeat) {
  if (all.failed() || repeat.unsupported()) return;
  auto* sum = std::get_if<Measured>(&all.outcome);
  const Measured* more = repeat.measured();
  if (sum == nullptr || more == nullptr) {
    all = repeat;
    return;
  }
  sum->process_ns = sum->process_times();
  for (const double ns : more->process_times()) sum->process_ns.push_back(ns);
  sum->samples_ns.insert(sum->samples_ns.end(), more->samples_ns.begin(), more->samples_ns.end());
  for (const Warning& warning : more->warnings) {
    if (std::ranges::count(sum->warnings, warning.code, &Warning::code) == 0) sum->warnings.push_back(warning);
  }
}

void set_fractions_of_copy(std::vector<CaseResult>& rows) {
  const auto copy = std::ranges::find(rows, Role::Copy, [](const CaseResult& row) { return row.id.role(); });
  if (copy == rows.end() || copy->measured() == nullptr) return;
  for (auto& row : rows) {
    auto* measured = std::get_if<Measured>(&row.outcome);
    if (measured != nullptr) measured->fraction_of_copy = row.bytes_per_second() / copy->bytes_per_second();
  }
}

std::string in_brief(const Failed& failure) { return name_of(failure.status) + ": " + split(failure.reason, '\n')[0]; }

}  // namespace scanbench
