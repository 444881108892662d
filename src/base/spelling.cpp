#include "base/spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/names.h"

namespace scanbench {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i <= to.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::size_t slips_between(std::string_view typed, std::string_view name) {
  const std::size_t distance = edit_distance(folded(typed), folded(name));
  return std::ranges::is_permutation(folded(typed), folded(name)) ? std::min<std::size_t>(distance, 1) : distance;
}

}  // namespace scanbench
