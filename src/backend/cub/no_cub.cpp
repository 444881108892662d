// Takes the place of cub.cpp where that cannot be built. cmake/cub.cmake says why.
#include "backend/cub/cub.h"
#include "backend/native.h"
#include "cub_note.h"

namespace scanbench {

std::unique_ptr<Backend> make_cub_backend(const Description& /*device*/, std::uint64_t /*evict_bytes*/) {
  const auto refuse = [](const Problem& /*problem*/) -> std::unique_ptr<Runner> {
    throw Failure(Status::Unsupported, "{} To try again, run scripts/build -DSCANBENCH_CUB=ON", kCubNote);
  };
  return std::make_unique<NativeBackend>(refuse, true);
}

}  // namespace scanbench
