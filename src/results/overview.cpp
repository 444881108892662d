#include "results/overview.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "results/statistics.h"

namespace scanbench {
namespace {

struct Score {
  double value;
  std::string where;
};

// By the name of a workload's copy: the libraries that were timed on it.
using LibraryRows = std::map<std::string, std::vector<const CaseResult*>>;

// "lookback/ROWS:4": what the case's name says beside its workload.
std::string variant_name(const Case& id) {
  Case variant = id;
  variant.problem = {};
  variant.input.clear();
  return id.kernel + variant.suffix();
}

std::string workload_name(const Case& id) {
  const std::string name = id.its_copy().name();
  return fmt::format("{} ({})", id.title, name.substr(name.find('/') + 1));
}

std::string share_line(const std::vector<const CaseResult*>& timed) {
  std::vector<Score> scores;
  std::vector<double> shares;
  for (const CaseResult* row : timed) {
    if (const auto share = row->measured()->fraction_of_copy)
      scores.push_back({shares.emplace_back(100 * *share), workload_name(row->id)});
  }
  if (scores.empty()) return {};
  const Score& lowest = *std::ranges::min_element(scores, {}, &Score::value);
  return fmt::format("    of copy: median {:.1f}%, lowest {:.1f}% on {}\n", summarize(shares).median, lowest.value,
                     lowest.where);
}

std::string lead_line(const std::vector<const CaseResult*>& timed, const LibraryRows& libraries) {
  std::vector<Score> scores;
  double logarithms = 0;
  for (const CaseResult* row : timed) {
    const auto found = libraries.find(row->id.its_copy().name());
    if (found == libraries.end()) continue;
    std::vector<const CaseResult*> others = found->second;
    std::erase_if(others, [&](const CaseResult* other) { return other->id.kernel == row->id.kernel; });
    if (others.empty()) continue;
    const CaseResult& fastest = **std::ranges::min_element(others, {}, &CaseResult::median_ns);
    scores.push_back({fastest.median_ns() / row->median_ns(),
                      fmt::format("against {} on {}", fastest.id.kernel, workload_name(row->id))});
    logarithms += std::log(scores.back().value);
  }
  if (scores.empty()) return {};
  const Score& lowest = *std::ranges::min_element(scores, {}, &Score::value);
  return fmt::format("    over the fastest baseline, on {}: geometric mean {:.3g}x, lowest {:.3g}x {}\n", scores.size(),
                     std::exp(logarithms / static_cast<double>(scores.size())), lowest.value, lowest.where);
}

std::string variant_lines(const std::string& name, std::vector<const CaseResult*> rows, const LibraryRows& libraries) {
  const auto failed = std::ranges::count_if(rows, &CaseResult::failed);
  const auto unsupported = std::ranges::count_if(rows, &CaseResult::unsupported);
  std::erase_if(rows, [](const CaseResult* row) { return row->measured() == nullptr; });
  std::string text = fmt::format("  {}: {} timed", name, rows.size());
  if (failed > 0) text += fmt::format(", {} failed", failed);
  if (unsupported > 0) text += fmt::format(", {} unsupported", unsupported);
  return text + "\n" + share_line(rows) + lead_line(rows, libraries);
}

}  // namespace

std::string overview(const std::vector<CaseResult>& rows) {
  // Where no library can run a workload, a lead over the CPU would swell the mean of the others.
  const bool has_library = std::ranges::any_of(rows, [](const auto& row) { return row.id.role() == Role::Library; });
  LibraryRows libraries;
  Names order;
  std::map<std::string, std::vector<const CaseResult*>> variants;
  for (const CaseResult& row : rows) {
    auto& rivals = libraries[row.id.its_copy().name()];
    if (row.measured() != nullptr && row.id.role() == (has_library ? Role::Library : Role::Cpu)) rivals.push_back(&row);
    if (row.id.role() == Role::Copy) continue;
    const std::string name = variant_name(row.id);
    if (!variants.contains(name)) order.push_back(name);
    variants[name].push_back(&row);
  }
  if (libraries.size() < 2 || order.empty()) return {};
  std::string text = fmt::format("\nOver {} workloads:\n", libraries.size());
  for (const std::string& name : order) text += variant_lines(name, variants.at(name), libraries);
  return text;
}

}  // namespace scanbench
