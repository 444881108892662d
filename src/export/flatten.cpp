#include "export/flatten.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "kernel/sources.h"
#include "shader/prelude.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHeading = "// ======== ";
constexpr std::size_t kMostLines = 200'000;

void append(SourceLines& lines, const SourceLines& more) { lines.insert(lines.end(), more.begin(), more.end()); }

SourceLines take_opening(SourceLines& lines) {
  const auto end = std::ranges::find_if_not(lines, &SourceLine::is_comment);
  SourceLines opening(lines.begin(), end);
  lines.erase(lines.begin(), end);
  return opening;
}

bool is_guarded(const SourceLines& lines) {
  return lines.size() > 2 && lines[0].directive() == "ifndef" && words_in(lines[1].code).size() == 2 &&
         words_in(lines[1].code) == Names{"define", words_in(lines[0].code).back()};
}

// Where a file's own part begins: inside its guard, and after its last include and any conditional around that.
std::size_t start_of_own_part(const SourceLines& lines) {
  const int outermost = is_guarded(lines) ? 1 : 0;
  std::size_t start = outermost == 1 ? 2 : 0;
  int depth = 0;
  bool has_included = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    depth += lines[i].opens_conditional() ? 1 : lines[i].directive() == "endif" ? -1 : 0;
    has_included = has_included || lines[i].directive() == "include";
    if (!has_included || depth > outermost) continue;
    start = i + 1;
    has_included = false;
  }
  return start;
}

class Flattener {
 public:
  explicit Flattener(std::string prelude) : prelude_(std::move(prelude)) {}

  void add(const fs::path& file, const SourceLines& lines, const SourceLines& opening) {
    open_.push_back(weakly_canonical(file));
    const std::size_t start = start_of_own_part(lines);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (i == start) add_heading(file, opening);
      if (lines[i].directive() == "include") {
        include(file, lines[i]);
      } else if (lines[i].directive() != "version") {
        body.push_back(lines[i]);
      }
    }
    open_.pop_back();
    if (body.size() > kMostLines) throw usage_error("its includes come to more than {} lines", kMostLines);
  }

  SourceLines body;

 private:
  void add_heading(const fs::path& file, const SourceLines& opening) {
    append(body, {{}, {std::string(kHeading) + file.filename().string(), ""}});
    append(body, opening);
    body.emplace_back();
  }

  // The shader has compiled, so a file that is missing or that is open already lies in a dead branch or behind a guard.
  void include(const fs::path& includer, const SourceLine& line) {
    const std::size_t first = line.code.find_first_of("\"<") + 1;
    const std::string name = line.code.substr(first, line.code.find_first_of("\">", first) - first);
    if (name == kPreludeFile) return add_included(name, prelude_);
    const auto file = find_include(includer, name);
    if (file && is_regular_file(*file) && std::ranges::count(open_, weakly_canonical(*file)) == 0)
      add_included(*file, read_source(*file));
  }

  void add_included(const fs::path& file, const std::string& text) {
    SourceLines lines = read_lines(text);
    const SourceLines opening = take_opening(lines);
    add(file, lines, opening);
  }

  std::string prelude_;
  std::vector<fs::path> open_;
};

}  // namespace

Flattened flatten(const fs::path& shader, const std::string& prelude) {
  SourceLines lines = read_lines(read_source(shader));
  const SourceLines opening = take_opening(lines);
  Flattener flattener(prelude);
  flattener.add(shader, lines, {});
  return {opening, flattener.body};
}

SourceLines without_empty_parts(const SourceLines& lines) {
  const auto is_heading = [](const SourceLine& line) { return line.text.starts_with(kHeading); };
  SourceLines kept;
  for (auto part = lines.begin(); part != lines.end();) {
    const auto end = std::find_if(part + 1, lines.end(), is_heading);
    const bool has_code = std::any_of(part, end, [](const SourceLine& line) { return !line.code.empty(); });
    if (has_code || !is_heading(*part)) kept.insert(kept.end(), part, end);
    part = end;
  }
  return kept;
}

}  // namespace scanbench
