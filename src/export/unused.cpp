#include "export/unused.h"

#include <algorithm>
#include <regex>
#include <set>

namespace scanbench {
namespace {

constexpr std::size_t kLongestHead = 400;  // Of a declaration: more than its name needs, and safe for std::regex.

// A directive, a declaration, a comment or a blank line, outside any braces.
struct Item {
  SourceLines lines;
  std::string code;
  std::string name;  // What it declares, if it does nothing else. An item with no name always stays.
  bool stays = false;
};

// By the openings and closings of `pairs`, such as "()".
int depth_after(std::string_view code, std::string_view pairs) {
  int depth = 0;
  for (const char letter : code) {
    if (const std::size_t at = pairs.find(letter); at != std::string_view::npos) depth += at % 2 == 0 ? 1 : -1;
  }
  return depth;
}

// Whether a second declaration or declarator follows the first.
bool declares_several(std::string_view code) {
  int depth = 0;
  for (std::size_t i = 0; i + 1 < code.size(); ++i) {
    depth += depth_after(code.substr(i, 1), "(){}[]");
    const bool ends_function = code[i] == '}' && code.back() == '}';
    if (depth == 0 && (code[i] == ',' || code[i] == ';' || ends_function)) return true;
  }
  return false;
}

std::string declared_name(const std::string& code) {
  static const std::regex macro(R"(#\s*define\s+(\w+))");
  static const std::vector<std::regex> forms{
      std::regex(R"((?:const|shared)\s+\w+\s+(\w+)\s*[=;\[])"),
      std::regex(R"(struct\s+(\w+)\s*\{[^}]*\}\s*;)"),
      std::regex(R"(layout\s*\(buffer_reference\b[^)]*\)[\w\s]*buffer\s+(\w+)\s*\{[^}]*\}\s*;)"),
      std::regex(R"(layout\s*\(binding\b[^)]*\)[\w\s]*\{[^}]*\}\s*(\w+))"),
      std::regex(R"(\w+\s+(?!main\b)(\w+)\s*\()"),
  };
  const std::string head = code.substr(0, kLongestHead);
  std::smatch match;
  const auto begins = [&](const std::regex& form) {
    return std::regex_search(head, match, form, std::regex_constants::match_continuous);
  };
  const bool is_known = begins(macro) || (!declares_several(code) && std::ranges::any_of(forms, begins));
  return is_known ? match.str(1) : "";
}

std::vector<Item> items_of(const SourceLines& lines) {
  std::vector<Item> items;
  bool is_open = false;
  int depth = 0;
  for (const SourceLine& line : lines) {
    if (!is_open) items.emplace_back();
    Item& item = items.back();
    item.lines.push_back(line);
    item.code = trimmed(item.code + ' ' + line.code);
    if (line.code.empty() || !line.directive().empty()) continue;
    depth += depth_after(line.code, "(){}");
    is_open = depth > 0 || !(line.code.ends_with(';') || line.code.ends_with('}'));
  }
  for (Item& item : items) item.name = declared_name(item.code);
  return items;
}

// A name that is pasted together with ## counts as named if any word of that item begins or ends it.
bool is_named_by(const std::string& name, const Item& item, const std::set<std::string>& words) {
  if (words.contains(name)) return true;
  return item.code.find("##") != std::string::npos && std::ranges::any_of(words, [&](const std::string& word) {
           return name.starts_with(word) || name.ends_with(word);
         });
}

void keep(Item& item, std::vector<Item>& items) {
  item.stays = true;
  const Names list = words_in(item.code);
  const std::set<std::string> words(list.begin(), list.end());
  for (Item& other : items) {
    if (!other.stays && !other.name.empty() && is_named_by(other.name, item, words)) keep(other, items);
  }
}

// A comment goes if all that follows it in its paragraph does.
bool is_orphan(const std::vector<Item>& items, std::size_t comment) {
  const auto has_code = [](const Item& item) { return !item.code.empty(); };
  const auto first = std::find_if(items.begin() + static_cast<std::ptrdiff_t>(comment), items.end(),
                                  [](const Item& item) { return !item.lines[0].is_comment(); });
  const auto end = std::find_if_not(first, items.end(), has_code);
  return first != end && std::none_of(first, end, [](const Item& item) { return item.stays; });
}

}  // namespace

SourceLines without_unused(const SourceLines& lines) {
  std::vector<Item> items = items_of(lines);
  for (Item& item : items) {
    if (item.name.empty() && !item.code.empty()) keep(item, items);
  }
  SourceLines kept;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const SourceLines& own = items[i].lines;
    if (items[i].stays || own[0].is_blank() || (own[0].is_comment() && !is_orphan(items, i))) {
      kept.insert(kept.end(), own.begin(), own.end());
    }
  }
  return kept;
}

}  // namespace scanbench
