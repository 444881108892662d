#include "export/dead_branches.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "kernel/lexer.h"

namespace scanbench {
namespace {

constexpr std::string_view kMarker = "scanbench_takes_branch_";

bool begins_branch(const SourceLine& line) {
  return line.opens_conditional() || line.directive() == "elif" || line.directive() == "else";
}

class Pruner {
 public:
  explicit Pruner(const SourceLines& lines) : lines_(lines) {}

  // `runs` are those that reach these lines.
  void add(std::size_t first, std::size_t end, const std::vector<TakenBranches>& runs) {
    for (std::size_t at = first; at < end; ++at) {
      if (!lines_[at].opens_conditional()) {
        kept.push_back(lines_[at]);
        continue;
      }
      const std::vector<std::size_t> edges = edges_of(at);
      add_conditional(edges, runs);
      at = edges.back();
    }
  }

  SourceLines kept;

 private:
  // The lines of the conditional's directives, from its #if to its #endif.
  [[nodiscard]] std::vector<std::size_t> edges_of(std::size_t opening) const {
    std::vector<std::size_t> edges{opening};
    for (std::size_t at = opening + 1; lines_.at(edges.back()).directive() != "endif"; ++at) {
      if (lines_.at(at).opens_conditional()) {
        at = edges_of(at).back();
      } else if (begins_branch(lines_[at]) || lines_[at].directive() == "endif") {
        edges.push_back(at);
      }
    }
    return edges;
  }

  void add_conditional(const std::vector<std::size_t>& edges, const std::vector<TakenBranches>& runs) {
    bool is_open = false;
    for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
      std::vector<TakenBranches> takers;
      std::ranges::copy_if(runs, std::back_inserter(takers), [&](const auto& run) { return run.contains(edges[i]); });
      if (takers.size() == runs.size()) return add(edges[i] + 1, edges[i + 1], runs);
      if (takers.empty()) continue;

      SourceLine directive = lines_[edges[i]];
      if (!is_open && directive.directive() == "elif") {
        directive = read_lines(directive.text.erase(directive.text.find("elif"), 2))[0];
      }
      kept.push_back(directive);
      is_open = true;
      add(edges[i] + 1, edges[i + 1], takers);
    }
    if (is_open) return kept.push_back(lines_[edges.back()]);

    // Nothing is left of it, so the comment above it goes too.
    while (!kept.empty() && kept.back().is_comment()) kept.pop_back();
  }

  const SourceLines& lines_;
};

}  // namespace

std::string with_branch_markers(const SourceLines& lines) {
  std::string text;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    text += lines[i].text + '\n';
    if (begins_branch(lines[i])) text += fmt::format("{}{}\n", kMarker, i);
  }
  return text;
}

TakenBranches read_branch_markers(const std::string& preprocessed) {
  TakenBranches taken;
  for (const Token& token : tokens_of(preprocessed)) {
    if (token.text.starts_with(kMarker)) taken.insert(std::stoul(std::string(token.text.substr(kMarker.size()))));
  }
  return taken;
}

SourceLines without_dead_branches(const SourceLines& lines, const std::vector<TakenBranches>& runs) {
  Pruner pruner(lines);
  pruner.add(0, lines.size(), runs);
  return pruner.kept;
}

}  // namespace scanbench
