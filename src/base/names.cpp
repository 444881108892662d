#include "base/names.h"

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/spelling.h"

namespace scanbench {
namespace {

constexpr std::size_t kLongestEcho = 80;

}  // namespace

std::string trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const auto first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(kSpace) - first + 1));
}

std::string folded(std::string_view text) {
  std::string result = trimmed(text);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

Names split(std::string_view text, char separator) {
  Names parts;
  for (std::size_t first = 0; first <= text.size();) {
    const std::size_t end = std::min(text.find(separator, first), text.size());
    parts.push_back(trimmed(text.substr(first, end - first)));
    first = end + 1;
  }
  return parts;
}

std::string joined(const Names& names, std::string_view separator) {
  std::string text;
  for (const auto& name : names) text.append(&name == names.data() ? "" : separator).append(name);
  return text;
}

std::optional<std::size_t> find_name(std::string_view name, const Names& valid) {
  const auto found = std::ranges::find(valid, folded(name), [](const std::string& each) { return folded(each); });
  if (found == valid.end()) return std::nullopt;
  return found - valid.begin();
}

std::size_t choose_name(std::string_view name, const Names& valid, std::string_view what) {
  if (const auto index = find_name(name, valid)) return *index;
  const std::string echo = trimmed(name).substr(0, kLongestEcho);
  if (valid.empty()) throw usage_error(R"(unknown {} "{}"; there are none)", what, echo);
  const auto distance = [&](const std::string& each) { return slips_between(echo, each); };
  const std::string& nearest = *std::ranges::min_element(valid, {}, distance);
  const bool is_near = 2 * distance(nearest) <= std::max(echo.size(), nearest.size());
  throw usage_error(R"(unknown {} "{}"{} Accepted: {})", what, echo,
                    is_near ? fmt::format(R"(; did you mean "{}"?)", nearest) : ".", joined(valid));
}

}  // namespace scanbench
