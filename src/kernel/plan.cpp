#include "kernel/plan.h"

#include <algorithm>
#include <numeric>

#include "notation/numbers.h"
#include "scan/failure.h"
#include "scan/runner.h"

namespace scanbench {
namespace {

// Some drivers keep offsets from an address in a signed 32-bit integer.
constexpr std::uint64_t kMaxPieceBytes = std::uint64_t{1} << 31;

// Each state buffer begins with the status word and the piece's carry. The kernel's own state follows.
constexpr std::uint64_t kCarryOffset = 64;
constexpr std::uint64_t kKernelStateOffset = 256;

std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

std::uint64_t piece_capacity(const Problem& problem, const Limits& limits) {
  if (limits.allocation_bytes < guarded_bytes(info(problem.type).bytes) || limits.workgroups == 0) {
    throw Failure(Status::Unsupported, "the limits allocation_bytes and workgroups leave no room for one element");
  }
  return std::min(kMaxPieceBytes, (limits.allocation_bytes - 2 * kGuardBytes) / 16 * 16) / info(problem.type).bytes;
}

class Planner {
 public:
  Planner(const Problem& problem, const Shape& shape, const Limits& limits)
      : shape_(shape), limits_(limits), bytes_(info(problem.type).bytes), reduces_(problem.mode == Mode::Reduce) {
    const auto counts = piece_counts(problem, limits);
    for (std::size_t piece = 0; piece < counts.size(); ++piece) {
      add_piece(piece, counts[piece], piece + 1 == counts.size());
    }
  }

  Plan take() { return std::move(plan_); }

 private:
  void add_piece(std::size_t piece, std::uint64_t count, bool is_last) {
    plan_.state_bytes.push_back(kKernelStateOffset);
    work_used_ = 0;  // Pieces run one after another, so they share the work buffers.

    Dispatch pass;
    pass.count = static_cast<std::uint32_t>(count);
    pass.source = {Buffers::Input, piece, 0, count * bytes_};
    if (!reduces_ || shape_.schedule == Schedule::Copy) pass.target = {Buffers::Output, piece, 0, count * bytes_};
    if (shape_.schedule == Schedule::Copy) return add_pass(pass, Slot::Top, tiles_of(pass));

    if (piece > 0) pass.carry_in = {Buffers::State, piece - 1, kCarryOffset, bytes_};
    pass.carry_out = reduces_ && is_last ? Region{Buffers::Output, 0, 0, bytes_}
                                         : Region{Buffers::State, piece, kCarryOffset, bytes_};
    add_level(pass, piece);
  }

  // Climbs while shrinking by the tile, runs the top, and comes back down.
  void add_level(Dispatch pass, std::size_t piece) {
    const bool climbs = shape_.schedule == Schedule::Recursive
                            ? pass.count > shape_.tile
                            : shape_.schedule == Schedule::ThreeStep && pass.level == 0;
    if (!climbs) return add_top(pass, piece);

    const std::uint32_t tiles = tiles_of(pass);
    Dispatch above = pass;
    above.level = pass.level + 1;
    above.count = tiles;
    above.source = work(tiles);
    above.target = reduces_ ? Region{} : work(tiles);
    pass.partial = shape_.separate_partials && !reduces_ ? work(pass.count) : pass.target;
    pass.carry_out = {};

    Dispatch up = pass;
    up.target = pass.partial;
    up.totals = above.source;
    up.carry_in = {};
    add_pass(up, Slot::Up, tiles);

    add_level(above, piece);

    pass.totals = above.target;
    if (!reduces_) add_pass(pass, Slot::Down, tiles);
  }

  void add_top(Dispatch pass, std::size_t piece) {
    const std::uint32_t tiles = shape_.schedule == Schedule::SinglePass ? tiles_of(pass) : 1;
    const std::uint64_t state_bytes = divide_up(shape_.state_bytes + tiles * shape_.state_bytes_per_tile, 4) * 4;
    if (state_bytes > 0) {
      pass.state = {Buffers::State, piece, kKernelStateOffset, state_bytes};
      plan_.state_bytes[piece] += state_bytes;
      if (!shape_.keeps_state) plan_.clears.push_back(pass.state);
    }
    pass.partial = pass.target;
    add_pass(pass, Slot::Top, tiles);
  }

  // The tiles of one pass are independent, or ordered by the kernel itself, so its dispatches need no barrier.
  void add_pass(Dispatch pass, Slot slot, std::uint32_t tiles) {
    pass.slot = slot;
    pass.tiles = tiles;
    pass.barrier_before = !plan_.dispatches.empty() || !plan_.clears.empty();
    for (pass.first_tile = 0; pass.first_tile < tiles; pass.first_tile += pass.workgroups) {
      pass.workgroups =
          static_cast<std::uint32_t>(std::min<std::uint64_t>(tiles - pass.first_tile, limits_.workgroups));
      plan_.dispatches.push_back(pass);
      pass.barrier_before = false;
    }
  }

  [[nodiscard]] std::uint32_t tiles_of(const Dispatch& pass) const {
    return static_cast<std::uint32_t>(divide_up(pass.count, shape_.tile));
  }

  Region work(std::uint64_t count) {
    if (work_used_ == plan_.work_bytes.size()) plan_.work_bytes.push_back(0);
    plan_.work_bytes[work_used_] = std::max(plan_.work_bytes[work_used_], count * bytes_);
    return {Buffers::Work, work_used_++, 0, count * bytes_};
  }

  const Shape& shape_;
  const Limits& limits_;
  std::uint64_t bytes_;
  bool reduces_;
  std::size_t work_used_ = 0;
  Plan plan_;
};

}  // namespace

std::uint64_t Plan::scratch_bytes() const {
  return std::reduce(state_bytes.begin(), state_bytes.end()) + std::reduce(work_bytes.begin(), work_bytes.end());
}

std::vector<std::uint64_t> piece_counts(const Problem& problem, const Limits& limits) {
  const std::uint64_t capacity = piece_capacity(problem, limits);
  std::vector<std::uint64_t> counts(problem.n / capacity, capacity);
  if (problem.n % capacity != 0) counts.push_back(problem.n % capacity);
  return counts;
}

std::uint64_t array_bytes(const Problem& problem, const Limits& limits) {
  const std::uint64_t pieces = divide_up(problem.n, piece_capacity(problem, limits));
  return 2 * (problem.n * info(problem.type).bytes + pieces * 2 * kGuardBytes);
}

void require_memory(std::uint64_t needed, const Limits& limits) {
  if (needed <= limits.memory_bytes) return;
  throw Failure(Status::Unsupported, "it needs {} bytes ({}) of device memory, and {} bytes ({}) are available", needed,
                format_bytes(needed), limits.memory_bytes, format_bytes(limits.memory_bytes));
}

Plan make_plan(const Problem& problem, const Shape& shape, const Limits& limits) {
  Plan plan = Planner(problem, shape, limits).take();
  const std::uint64_t largest = std::ranges::max(plan.state_bytes);
  if (largest > std::min(limits.allocation_bytes, kMaxPieceBytes)) {
    throw Failure(Status::Unsupported, "its state needs {} in one allocation; use a larger tile",
                  format_bytes(largest));
  }
  return plan;
}

std::string pass_name(const Dispatch& dispatch) {
  if (dispatch.slot == Slot::Top) return name_of(dispatch.slot);
  return fmt::format("{} {}", name_of(dispatch.slot), dispatch.level);
}

}  // namespace scanbench
