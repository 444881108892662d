#include "sanitizer/trace.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace scanbench::sanitizer {
namespace {

struct Slot {
  std::uint32_t tag;  // The actor, and below it a bit for each word that is substituted.
  std::uint32_t key;
  std::array<std::uint32_t, 2> unused;
  Quad value;
};

static_assert(sizeof(Slot) == 32 && sizeof(Event) == 32 && sizeof(Header) == 32);

constexpr std::uint64_t kSlotsForEach = 64;  // So that few substitutes meet in one.

}  // namespace

std::vector<std::uint32_t> trace_prologue(const std::vector<Substitute>& substitutes) {
  std::vector<Slot> slots(std::clamp<std::uint64_t>(std::bit_ceil(kSlotsForEach * substitutes.size()), 2, kMostSlots));
  const Header header{.most_events = kMostEvents,
                      .first_event = (kFirstEventByte - sizeof(Header)) / 4,
                      .slot_shift = static_cast<std::uint32_t>(32 - std::countr_zero(slots.size()))};
  for (const auto& [actor, key, word, value] : substitutes) {
    Slot& slot = slots[(key + actor * 0xC2B2AE3DU) * 0x27D4EB2FU >> header.slot_shift];
    if (slot.tag != 0 && (slot.tag >> 4 != actor || slot.key != key)) continue;
    slot.tag |= actor << 4 | 1U << word;
    slot.key = key;
    slot.value.at(word) = value;
  }
  std::vector<std::uint32_t> words((sizeof header + sizeof(Slot) * slots.size()) / 4);
  std::memcpy(words.data(), &header, sizeof header);
  std::memcpy(&words[sizeof header / 4], slots.data(), sizeof(Slot) * slots.size());
  return words;
}

}  // namespace scanbench::sanitizer
