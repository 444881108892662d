#include "problem/segments.h"

#include "base/error.h"
#include "base/numbers.h"

namespace scanbench {

const Names& names_of(Segmenting /*tag*/) {
  static const Names names{"none", "rows", "flags", "keys"};
  return names;
}

std::string Segments::name() const { return length == 0 ? name_of(by) : fmt::format("{}:{}", name_of(by), length); }

Segments parse_segments(const std::string& text) {
  const Names parts = split(text, ':');
  const auto by = static_cast<Segmenting>(choose_name(parts[0], names_of(Segmenting{}), "kind of segments"));
  if (parts.size() > (by == Segmenting::None ? 1 : 2) || (by == Segmenting::Rows && parts.size() < 2)) {
    throw usage_error(R"("{}" must be none, rows:L, flags:L or keys:L)", text);
  }
  return {by, parts.size() == 2 ? parse_size(parts[1]) : 0};
}

}  // namespace scanbench
