#include "kernel/spills.h"

#include <algorithm>

namespace scanbench {

Params with_fewest_spills(Params params, const std::vector<Parameter>& open, const SpillsOf& spills_of) {
  std::uint64_t fewest = spills_of(params).value_or(0);
  for (auto [name, values] : open) {
    std::ranges::sort(values, std::greater());
    for (const std::uint32_t value : values) {
      if (fewest == 0) return params;
      if (value == 0 || value >= params.at(name)) continue;
      Params lower = params;
      lower[name] = value;
      const auto spills = spills_of(lower);
      if (spills > fewest) break;
      if (!spills || *spills == fewest) continue;
      fewest = *spills;
      params = lower;
    }
  }
  return params;
}

}  // namespace scanbench
