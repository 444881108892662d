// Takes the place of cub.cpp where that cannot be built. cmake/cub.cmake says why.
#include "backend/baselines.h"
#include "cub_note.h"
#include "problem/failure.h"

namespace scanbench {

std::unique_ptr<Runner> make_cub_baseline(const Problem& /*problem*/, std::uint64_t /*evict_bytes*/,
                                          const std::array<std::uint8_t, 16>& /*uuid*/) {
  throw Failure(Status::Unsupported, "{} To try again, run scripts/build -DSCANBENCH_CUB=ON", kCubNote);
}

std::map<std::string, std::string> library_versions() { return {}; }

}  // namespace scanbench
