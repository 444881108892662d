// Lists that keep their order and hold no value twice.
#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

namespace scanbench {

template <typename T>
void add_once(std::vector<T>& values, const std::type_identity_t<T>& value) {
  if (std::ranges::count(values, value) == 0) values.push_back(value);
}

}  // namespace scanbench
