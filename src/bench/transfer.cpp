#include "bench/transfer.h"

#include <algorithm>
#include <future>
#include <vector>

namespace scanbench {
namespace {

struct Piece {
  Block& block;
  std::uint64_t offset;  // In the block.
  std::uint64_t first;   // In the array.
  std::span<std::byte> bytes;
};

// Pieces take turns in the two halves of the staging memory.
std::vector<Piece> pieces_of(const Transfer& transfer) {
  const std::uint64_t bytes = info(transfer.type).bytes;
  const std::size_t half = transfer.arrays.staging.size() / 2;
  std::vector<Piece> pieces;
  for (auto& segment : transfer.arrays.segments) {
    const std::uint64_t end = std::min(transfer.count, segment.first + segment.count);
    for (std::uint64_t first = segment.first; first < end; first += half / bytes) {
      pieces.push_back(
          {*(segment.*transfer.side), kGuardBytes + (first - segment.first) * bytes, first,
           transfer.arrays.staging.subspan(pieces.size() % 2 * half, std::min(half, (end - first) * bytes))});
    }
  }
  return pieces;
}

// The device is driven from this thread alone.
std::future<void> start(const HostWork& work, const Piece& piece) {
  return std::async(std::launch::async, std::cref(work), piece.first, piece.bytes);
}

}  // namespace

void upload_array(const Transfer& transfer, const HostWork& produce) {
  const std::vector<Piece> pieces = pieces_of(transfer);
  produce(pieces[0].first, pieces[0].bytes);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    auto next = i + 1 < pieces.size() ? start(produce, pieces[i + 1]) : std::future<void>();
    pieces[i].block.upload(pieces[i].offset, pieces[i].bytes);
    if (next.valid()) next.get();
    transfer.show_life();
  }
}

void download_array(const Transfer& transfer, const HostWork& consume) {
  const std::vector<Piece> pieces = pieces_of(transfer);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    auto last = i > 0 ? start(consume, pieces[i - 1]) : std::future<void>();
    pieces[i].block.download(pieces[i].offset, pieces[i].bytes);
    if (last.valid()) last.get();
    transfer.show_life();
  }
  consume(pieces.back().first, pieces.back().bytes);
}

}  // namespace scanbench
