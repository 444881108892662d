#include "verify/transfer.h"

#include <algorithm>
#include <future>
#include <vector>

namespace scanbench {
namespace {

constexpr std::uint64_t kHostBatchBytes = std::uint64_t{64} << 20;

struct Batch {
  Block& block;
  std::uint64_t offset;  // In the block.
  std::uint64_t first;   // In the array.
  std::span<std::byte> bytes;
  bool is_staged;  // Or else those are the block's own bytes.
};

// Staged batches take turns in the two halves of the staging memory.
std::vector<Batch> batches_of(const Transfer& transfer, bool uploads) {
  const std::uint64_t bytes = transfer.element_bytes;
  const std::uint64_t half = transfer.arrays.staging.size() / 2 / bytes * bytes;
  std::vector<Batch> batches;
  const std::vector<Piece>& pieces = transfer.arrays.pieces;
  for (const Piece& piece : pieces) {
    if (!(piece.*transfer.side)) break;
    Block& block = *(piece.*transfer.side);
    const std::span<std::byte> own = block.on_host(uploads);
    const std::uint64_t step = (own.empty() ? half : kHostBatchBytes) / bytes;
    // Offsets, and the totals of their rows, may outnumber the elements.
    const bool is_alone = pieces.size() == 1 || !(pieces[1].*transfer.side);
    const std::uint64_t end = is_alone ? transfer.count : std::min(transfer.count, piece.first + piece.count);
    for (std::uint64_t first = piece.first; first < end; first += step) {
      const std::uint64_t offset = kGuardBytes + (first - piece.first) * bytes;
      const auto room = own.empty() ? transfer.arrays.staging.subspan(batches.size() % 2 * half) : own.subspan(offset);
      batches.push_back({block, offset, first, room.first(std::min(step, end - first) * bytes), own.empty()});
    }
  }
  return batches;
}

// The device is driven from this thread alone.
std::future<void> start(const HostWork& work, const Batch& batch) {
  return std::async(std::launch::async, std::cref(work), batch.first, batch.bytes);
}

}  // namespace

void upload_array(const Transfer& transfer, const HostWork& produce) {
  const std::vector<Batch> batches = batches_of(transfer, true);
  produce(batches[0].first, batches[0].bytes);
  for (std::size_t i = 0; i < batches.size(); ++i) {
    auto next = i + 1 < batches.size() ? start(produce, batches[i + 1]) : std::future<void>();
    if (batches[i].is_staged) batches[i].block.upload(batches[i].offset, batches[i].bytes);
    if (next.valid()) next.get();
    transfer.reach(static_cast<double>(i + 1) / static_cast<double>(batches.size()));
  }
}

void download_array(const Transfer& transfer, const HostWork& consume) {
  const std::vector<Batch> batches = batches_of(transfer, false);
  if (batches.empty()) return;
  for (std::size_t i = 0; i < batches.size(); ++i) {
    auto last = i > 0 ? start(consume, batches[i - 1]) : std::future<void>();
    if (batches[i].is_staged) batches[i].block.download(batches[i].offset, batches[i].bytes);
    if (last.valid()) last.get();
    transfer.reach(static_cast<double>(i + 1) / static_cast<double>(batches.size()));
  }
  consume(batches.back().first, batches.back().bytes);
}

}  // namespace scanbench
