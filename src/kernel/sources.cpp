#include "kernel/sources.h"

#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

#include "kernel/catalog.h"
#include "notation/hash.h"
#include "notation/json.h"
#include "notation/text_file.h"
#include "scan/problem.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  if (text.find(from) == std::string::npos) return;
  std::string replaced;
  std::size_t done = 0;
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
    replaced.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  text = replaced.append(text, done);
}

std::string without_comments(std::string_view text) {
  std::string code;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    std::size_t length = 1;
    if (rest.starts_with("//")) {
      length = std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      length = std::min(rest.find("*/", 2), rest.size()) + 2;
    } else {
      if (rest[0] == '"') length = std::min(rest.find_first_of("\"\n", 1), rest.size()) + 1;
      code += rest.substr(0, length);
    }
    at += length;
  }
  return code;
}

// Under any #if, since which of them hold depends on the case.
Names included_names(std::string text) {
  replace_all(text, "\\\n", "");
  Names names;
  for (const auto& line : split(without_comments(text), '\n')) {
    const std::string directive = trimmed(line);
    if (!directive.starts_with('#') || !trimmed(directive.substr(1)).starts_with("include")) continue;
    const std::size_t open = directive.find_first_of("\"<");
    if (open == std::string::npos) continue;
    names.push_back(directive.substr(open + 1, directive.find_first_of("\">", open + 1) - open - 1));
  }
  return names;
}

// In the order of first use, which does not depend on where the folder lies.
class SourceHashes {
 public:
  void add(const fs::path& file) {
    std::error_code ignored;
    if (!seen_.insert(weakly_canonical(file, ignored)).second) return;
    std::string text;
    try {
      text = read_source(file);
    } catch (const Error&) {
      text = "unreadable";  // Compiling says why, and it costs only the cases that need the file.
    }
    hashes.push_back(hash_text(text));
    for (const auto& name : included_names(text)) {
      if (const auto included = find_include(file, name)) add(*included);
    }
  }

  Names hashes;

 private:
  std::set<fs::path> seen_;
};

// All that the manifest says about how the kernel runs.
Json meaning_of(const Kernel& kernel) {
  Json meaning = {name_of(kernel.schedule), kernel.keeps_state, kernel.separate_partials};
  for (const auto& [slot, file] : kernel.passes) meaning.push_back(fs::path(file).lexically_normal().generic_string());
  for (const auto& [name, values] : kernel.parameters) meaning.push_back({name, values});
  return meaning;
}

}  // namespace

bool is_dot_file(const fs::path& path) { return path.filename().string().starts_with('.'); }

std::string read_source(const fs::path& path) {
  std::string text = read_text(path, kMaxConfigBytes);
  for (const char* space : {"\u00A0", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006", "\u2007", "\u2008", "\u2009",
                            "\u200A", "\u202F", "\u3000"}) {
    replace_all(text, space, " ");
  }
  for (const char* invisible : {"\u200B", "\u2060", "\uFEFF"}) replace_all(text, invisible, "");
  text.erase(text.find_last_not_of('\n') + 1);
  return text + '\n';
}

std::optional<fs::path> find_include(const fs::path& includer, const std::string& name) {
  std::error_code ignored;
  for (const fs::path& path : {includer.parent_path() / name, kernels_folder() / "include" / name}) {
    if (exists(path, ignored)) return path;
  }
  return std::nullopt;
}

std::string source_hash(const Kernel& kernel) {
  SourceHashes sources;
  for (const auto& [slot, file] : kernel.passes) sources.add(kernel.folder / file);
  return hash_text(dump_json(meaning_of(kernel)) + joined(sources.hashes));
}

}  // namespace scanbench
