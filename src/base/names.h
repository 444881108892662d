// Names as users type them: letter case and surrounding spaces do not count, and a misspelt one gets a suggestion.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scanbench {

using Names = std::vector<std::string>;

std::string trimmed(std::string_view text);
std::string folded(std::string_view text);  // Trimmed, and in lower case.
Names split(std::string_view text, char separator);
std::string joined(const Names& names, std::string_view separator = ", ");

std::optional<std::size_t> find_name(std::string_view name, const Names& valid);

// The index of `name` in `valid`, or a usage error such as `unknown type "u23"; did you mean "u32"?`.
std::size_t choose_name(std::string_view name, const Names& valid, std::string_view what);

// For an enumeration whose names_of lists its names in order.
template <typename Enum>
const std::string& name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

}  // namespace scanbench
