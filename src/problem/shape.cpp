#include "problem/shape.h"

#include <fmt/ranges.h>

#include <functional>
#include <numeric>

#include "base/error.h"
#include "base/numbers.h"

namespace scanbench {

Dimensions parse_dimensions(const std::string& text) {
  if (text.find_first_of("*()[]") != std::string::npos || text.find("×") != std::string::npos)
    throw usage_error(R"("{}" must be written like 8x8192x2048)", text);
  Dimensions sizes;
  for (const std::string& size : split(folded(text), 'x')) {
    if (parse_size(size) > kMaxSize / elements_in(sizes)) throw usage_error("{} is more than 2^40 elements", text);
    sizes.push_back(parse_size(size));
  }
  return sizes;
}

std::string format_dimensions(const Dimensions& sizes) { return fmt::format("{}", fmt::join(sizes, "x")); }

std::uint64_t elements_in(const Dimensions& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{1}, std::multiplies());
}

std::string format_index(std::uint64_t index, const Dimensions& sizes) {
  Dimensions place(sizes.size());
  for (std::size_t axis = sizes.size(); axis-- > 0; index /= sizes[axis]) place[axis] = index % sizes[axis];
  return fmt::format("[{}]", fmt::join(place, ", "));
}

Segments Shape::segments() const {
  if (sizes.size() < 2) return {};
  std::uint64_t columns = 1;
  for (std::size_t later = axis + 1; later < sizes.size(); ++later) columns *= sizes[later];
  return columns_of(sizes[axis], columns);
}

bool Shape::makes(std::uint64_t n, const Segments& these) const {
  return !sizes.empty() && elements_in(sizes) == n && segments() == these;
}

Dimensions Shape::without_axis() const {
  Dimensions rest = sizes;
  rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(axis));
  return rest;
}

Shape shape_along(const Dimensions& sizes, std::int64_t axis) {
  const std::int64_t rank = std::ssize(sizes);
  if (axis < -rank || axis >= rank) {
    throw usage_error("--axis {} is out of range: {} has the axes from {} to {}", axis,
                      rank == 1 ? "a flat array" : "the shape " + format_dimensions(sizes), -rank, rank - 1);
  }
  return {sizes, static_cast<std::size_t>(axis < 0 ? axis + rank : axis)};
}

}  // namespace scanbench
