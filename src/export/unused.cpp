#include "export/unused.h"

#include <algorithm>
#include <set>

namespace scanbench {
namespace {

// A directive, a declaration, a comment or a blank line, outside any braces.
struct Item {
  SourceLines lines;
  std::set<std::string> tokens;
  Names outline;     // Its tokens outside brackets, and each opening bracket: "Element", "load", "(", "{".
  std::string name;  // What it declares, if it does nothing else.
  bool stays = false;
};

std::string declared_name(const Item& item) {
  const SourceLine& first = item.lines[0];
  if (first.directive() == "define") return first.tokens.at(2);
  if (item.tokens.contains("#")) return "";
  Names outline = item.outline;
  if (outline.size() == 4 && outline[2] == "(" && outline[3] == "{") return outline[1] == "main" ? "" : outline[1];

  if (std::ranges::count(outline, ";") != 1 || outline.back() != ";" || std::ranges::count(outline, ",") > 0) return "";
  outline.erase(std::ranges::find(outline, outline[0] == "const" ? "=" : ";"), outline.end());
  std::erase(outline, "[");
  if (outline.size() < 3) return "";
  const bool is_block = outline[0] == "layout" && std::ranges::count(outline, "buffer") > 0;
  if (outline.back() != "{") return is_block || outline[0] == "const" || outline[0] == "shared" ? outline.back() : "";
  // Any other block with no variable declares its members.
  return outline[0] == "struct" || item.tokens.contains("buffer_reference") ? outline.end()[-2] : "";
}

std::vector<Item> items_of(const SourceLines& lines) {
  std::vector<Item> items;
  bool is_open = false;
  int depth = 0;
  for (const SourceLine& line : lines) {
    if (!is_open) items.emplace_back();
    Item& item = items.back();
    item.lines.push_back(line);
    item.tokens.insert(line.tokens.begin(), line.tokens.end());
    if (line.tokens.empty() || line.tokens[0] == "#") continue;
    for (const std::string& token : line.tokens) {
      if (depth == 0) item.outline.push_back(token);
      depth += token == "(" || token == "{" || token == "[" ? 1 : token == ")" || token == "}" || token == "]" ? -1 : 0;
    }
    is_open = depth > 0 || (line.tokens.back() != ";" && line.tokens.back() != "}");
  }

  // What a macro names may be anything.
  std::set<std::string> macros;
  for (Item& item : items) {
    item.name = declared_name(item);
    if (item.lines[0].directive() == "define") {
      macros.insert(item.name);
    } else if (macros.contains(item.name)) {
      item.name.clear();
    }
  }
  return items;
}

// A macro that pastes with ## may make any name that one of its own words begins or ends.
bool names(const Item& item, const std::string& name) {
  const auto is_part = [&](const std::string& word) { return name.starts_with(word) || name.ends_with(word); };
  const bool pastes = item.lines[0].directive() == "define" && item.lines[0].text.find("##") != std::string::npos;
  return item.tokens.contains(name) || (pastes && std::ranges::any_of(item.tokens, is_part));
}

void keep(Item& item, std::vector<Item>& items) {
  item.stays = true;
  for (Item& other : items) {
    if (!other.stays && !other.name.empty() && names(item, other.name)) keep(other, items);
  }
}

// A comment goes if all that follows it in its paragraph does.
bool is_orphan(const std::vector<Item>& items, std::size_t comment) {
  const auto first = std::find_if(items.begin() + static_cast<std::ptrdiff_t>(comment), items.end(),
                                  [](const Item& item) { return !item.lines[0].is_comment(); });
  const auto end = std::find_if(first, items.end(), [](const Item& item) { return item.tokens.empty(); });
  return first != end && std::none_of(first, end, [](const Item& item) { return item.stays; });
}

}  // namespace

SourceLines without_unused(const SourceLines& lines) {
  std::vector<Item> items = items_of(lines);
  for (Item& item : items) {
    if (item.name.empty() && !item.tokens.empty()) keep(item, items);
  }
  SourceLines kept;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const SourceLines& own = items[i].lines;
    if (items[i].stays || own[0].is_blank() || (own[0].is_comment() && !is_orphan(items, i)))
      kept.insert(kept.end(), own.begin(), own.end());
  }
  return kept;
}

}  // namespace scanbench
