#pragma once

#include <cstddef>
#include <functional>

namespace scanbench {

// Calls task(0) to task(count - 1) on all cores, and passes on the first exception.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);

}  // namespace scanbench
