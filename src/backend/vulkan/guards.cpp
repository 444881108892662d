#include "backend/vulkan/guards.h"

#include <algorithm>
#include <cstring>

#include "problem/failure.h"

namespace scanbench {
namespace {

// A NaN in both float types, so that a stray read shows too. It is even, so setting a flag changes it.
constexpr std::uint32_t kGuardWord = 0x7FF6B2C4;

// The two guards of each buffer are numbered in turn.
std::uint64_t offset_of(const Guarded& guarded, std::size_t guard) {
  return guard % 2 == 0 ? 0 : kGuardBytes + divide_up(guarded.contents.bytes, 4) * 4;
}

void require_intact(const Guarded& guarded, std::size_t guard, const std::byte* found) {
  static const std::vector<std::uint32_t> intact(kGuardBytes / 4, kGuardWord);
  if (std::memcmp(found, intact.data(), kGuardBytes) == 0) return;
  std::uint64_t at = 0;
  while (std::memcmp(found + at, &kGuardWord, 4) == 0) at += 4;
  const auto byte = static_cast<std::int64_t>(offset_of(guarded, guard) + at - kGuardBytes);
  throw Failure(Status::Wrong, "a stray write: it wrote {} of {}, which has {} bytes; the first is at byte {}",
                guard % 2 == 0 ? "before the start" : "past the end", guarded.contents.name, guarded.contents.bytes,
                byte);
}

}  // namespace

void write_guards(VkCommandBuffer commands, const Guarded& guarded) {
  for (const std::size_t guard : {0, 1})
    vkCmdFillBuffer(commands, guarded.buffer->handle(), offset_of(guarded, guard), kGuardBytes, kGuardWord);
}

void check_guards(Harness& harness, const std::vector<Guarded>& buffers) {
  const std::size_t at_once = harness.staging().size() / kGuardBytes;
  for (std::size_t first = 0; first < 2 * buffers.size(); first += at_once) {
    const std::size_t end = std::min(first + at_once, 2 * buffers.size());
    const auto place = [&](std::size_t guard) {
      return harness.staging().subspan((guard - first) * kGuardBytes, kGuardBytes);
    };
    harness.device().submit([&](VkCommandBuffer commands) {
      for (std::size_t guard = first; guard < end; ++guard)
        harness.download(commands, *buffers[guard / 2].buffer, offset_of(buffers[guard / 2], guard), place(guard));
    });
    for (std::size_t guard = first; guard < end; ++guard)
      require_intact(buffers[guard / 2], guard, place(guard).data());
  }
}

}  // namespace scanbench
