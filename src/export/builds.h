// Which builds an export holds. A build is the kernel's passes for one subgroup size, with or without 64-bit atomics.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "export/subject.h"

namespace scanbench {

struct Build {
  std::uint32_t subgroup_size = 0;  // 0 for any.
  bool int64_atomics = false;
  Params params;
  Tiling tiling;
  std::uint64_t items = 0;            // Of the tile, for each invocation.
  std::map<Slot, std::string> files;  // Of its modules, once they are compiled.
};

// By subgroup size, and the one with 64-bit atomics first. One that the kernel refuses is left out, and one that does
// not compile is a Failure.
std::vector<Build> choose_builds(const Subject& subject);

}  // namespace scanbench
