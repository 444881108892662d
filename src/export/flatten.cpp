#include "export/flatten.h"

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "kernel/sources.h"
#include "shader/prelude.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostLines = 200'000;

class Flattener {
 public:
  explicit Flattener(std::string prelude) : prelude_(std::move(prelude)) {}

  // Returns the comment that the file begins with, and adds the rest to the body.
  SourceLines add(const fs::path& file, const std::string& text) {
    open_.push_back(weakly_canonical(file));
    const SourceLines lines = read_lines(text);
    const auto code = std::ranges::find_if_not(lines, &SourceLine::is_comment);
    for (auto line = code; line != lines.end(); ++line) {
      if (line->directive() == "include") {
        include(file, *line);
      } else if (line->directive() != "version") {
        result.body.push_back({line->text, line->tokens, file.string()});
      }
    }
    open_.pop_back();
    if (result.body.size() > kMostLines) throw usage_error("its includes come to more than {} lines", kMostLines);
    return {lines.begin(), code};
  }

  Flattened result;

 private:
  // The shader has compiled, so a file that is missing or that is open already lies in a dead branch or behind a guard.
  void include(const fs::path& includer, const SourceLine& line) {
    std::string name = joined(line.tokens, "").substr(std::string_view("#include").size());
    std::erase_if(name, [](char letter) { return letter == '"' || letter == '<' || letter == '>'; });
    if (name == kPreludeFile) {
      result.openings[name] = add(name, prelude_);
    } else if (const auto file = find_include(includer, name);
               file && is_regular_file(*file) && std::ranges::count(open_, weakly_canonical(*file)) == 0) {
      result.openings[file->string()] = add(*file, read_source(*file));
    }
  }

  std::string prelude_;
  std::vector<fs::path> open_;
};

}  // namespace

Flattened flatten(const fs::path& shader, const std::string& prelude) {
  Flattener flattener(prelude);
  flattener.result.opening = flattener.add(shader, read_source(shader));
  return flattener.result;
}

SourceLines with_headings(const SourceLines& lines, std::map<std::string, SourceLines> openings) {
  SourceLines headed;
  std::string current;
  std::ptrdiff_t depth = 0;
  for (const SourceLine& line : lines) {
    const bool is_code = !line.tokens.empty() && line.tokens[0] != "#";
    if (is_code && depth == 0 && line.file != current) {
      current = line.file;
      SourceLines heading{{}, {"// ======== " + fs::path(current).filename().string()}};
      std::ranges::move(std::exchange(openings[current], {}), std::back_inserter(heading));
      heading.emplace_back();
      const auto other = std::find_if(headed.rbegin(), headed.rend(),
                                      [&](const SourceLine& each) { return each.file != current && !each.is_blank(); });
      headed.insert(other.base(), heading.begin(), heading.end());
    }
    if (is_code) depth += std::ranges::count(line.tokens, "{") - std::ranges::count(line.tokens, "}");
    headed.push_back(line);
  }
  return headed;
}

}  // namespace scanbench
