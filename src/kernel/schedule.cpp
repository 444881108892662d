#include "kernel/schedule.h"

#include <algorithm>
#include <iterator>

#include "notation/numbers.h"
#include "scan/failure.h"

namespace scanbench {
namespace {

// No device asks for more of a binding's offset.
constexpr std::uint64_t kAlignment = 256;

// What a pass lacks is an empty buffer, so that a write to it meets a guard. A null address would not do: lavapipe
// loads from a uniform address even in a branch that no invocation takes.
constexpr Region kNoArray{Buffers::Scratch, 0};
constexpr Region kNoState{Buffers::Scratch, 1};
constexpr std::size_t kCarries = 2;
constexpr Region kStatusWord{Buffers::Kept, 0, 0, 4};

struct Pass {
  std::uint32_t level = 0;
  Region source = kNoArray, target = kNoArray, partial = kNoArray, totals = kNoArray, state = kNoState;
  Region carry_in = kNoArray, carry_out = kNoArray;
  std::uint32_t count = 0;
};

Arguments regions_of(const Pass& pass) {
  return {{"source", pass.source}, {"target", pass.target},     {"partial", pass.partial},     {"totals", pass.totals},
          {"state", pass.state},   {"carry_in", pass.carry_in}, {"carry_out", pass.carry_out}, {"status", kStatusWord}};
}

Arguments constants_of(const Pass& pass, std::int64_t tiles, std::int64_t first_tile) {
  Arguments constants = regions_of(pass);
  constants.insert(constants.end(), {{"count", std::int64_t{pass.count}},
                                     {"tiles", tiles},
                                     {"first_tile", first_tile},
                                     {"has_carry", std::int64_t{pass.carry_in.bytes > 0}}});
  return constants;
}

Names names_in(const Arguments& arguments) {
  Names names;
  std::ranges::transform(arguments, std::back_inserter(names), &Argument::name);
  return names;
}

class Planner {
 public:
  Planner(const Problem& problem, const Shape& shape, const Limits& limits)
      : shape_(shape), limits_(limits), bytes_(problem.element_bytes()), reduces_(problem.mode == Mode::Reduce) {
    plan_.kept = {{kStatusWord.bytes, "the status word"}};
    plan_.scratch = {{0, "an array that its pass does not have"}, {0, "pass.state"}, {0, "the carry"}};
    plan_.status = kStatusWord;
    plan_.may_stall = shape.may_stall;
    plan_.copies = shape.schedule == Schedule::Copy;

    const std::uint64_t most = shape.binds ? limits.binding_bytes / bytes_ / kAlignment * kAlignment : problem.n;
    if (most == 0) throw Failure(Status::Unsupported, "the limit binding_bytes leaves no room for a piece");
    const auto counts = piece_counts(problem, limits);
    for (std::size_t piece = 0; piece < counts.size(); ++piece) {
      for (std::uint64_t first = 0; first < counts[piece]; first += most) {
        const std::uint64_t count = std::min(most, counts[piece] - first);
        add_piece({Buffers::Input, piece, first * bytes_, count * bytes_},
                  piece + 1 == counts.size() && first + count == counts[piece]);
      }
    }
    if (!clears_.empty()) plan_.steps.front().barrier_before = true;
    plan_.steps.insert(plan_.steps.begin(), clears_.begin(), clears_.end());
  }

  Plan take() { return std::move(plan_); }

 private:
  void add_piece(const Region& input, bool is_last) {
    work_used_ = 0;  // Pieces run one after another, so they share the work buffers.

    Pass pass;
    pass.count = static_cast<std::uint32_t>(input.bytes / bytes_);
    pass.source = input;
    if (!reduces_ || plan_.copies) pass.target = {Buffers::Output, input.index, input.offset, input.bytes};
    if (plan_.copies) return add_pass(pass, Slot::Top, tiles_of(pass));

    pass.carry_in = carry_;
    pass.carry_out = carry_ = reduces_ && is_last ? Region{Buffers::Output, 0, 0, bytes_} : new_carry();
    add_level(pass);
  }

  // Climbs while shrinking by the tile, runs the top, and comes back down.
  void add_level(Pass pass) {
    const bool climbs = shape_.schedule == Schedule::Recursive
                            ? pass.count > shape_.tile
                            : shape_.schedule == Schedule::ThreeStep && pass.level == 0;
    if (!climbs) return add_top(pass);

    const std::uint32_t tiles = tiles_of(pass);
    Pass above = pass;
    above.level = pass.level + 1;
    above.count = tiles;
    above.source = work(tiles, "the tiles' totals");
    above.target = reduces_ ? kNoArray : work(tiles, "the scanned totals");
    pass.partial = shape_.separate_partials && !reduces_ ? work(pass.count, "the partial results") : pass.target;
    pass.carry_out = kNoArray;

    Pass up = pass;
    up.target = pass.partial;
    up.totals = above.source;
    up.carry_in = kNoArray;
    add_pass(up, Slot::Up, tiles);

    add_level(above);

    pass.totals = above.target;
    if (!reduces_) add_pass(pass, Slot::Down, tiles);
  }

  void add_top(Pass pass) {
    const std::uint32_t tiles = shape_.schedule == Schedule::SinglePass ? tiles_of(pass) : 1;
    const std::uint64_t state_bytes = divide_up(shape_.state_bytes + tiles * shape_.state_bytes_per_tile, 4) * 4;
    if (state_bytes > std::min(limits_.allocation_bytes, kMaxBufferBytes)) {
      throw Failure(Status::Unsupported, "its state needs {} in one allocation; use a larger tile",
                    format_bytes(state_bytes));
    }
    if (state_bytes > 0) {
      auto& buffers = shape_.keeps_state ? plan_.kept : plan_.scratch;
      pass.state = {shape_.keeps_state ? Buffers::Kept : Buffers::Scratch, buffers.size(), 0, state_bytes};
      buffers.push_back({state_bytes, "pass.state"});
      if (!shape_.keeps_state) clears_.push_back({"clear", false, Fill{pass.state}});
    }
    pass.partial = pass.target;
    add_pass(pass, Slot::Top, tiles);
  }

  // The tiles of one pass are independent, or ordered by the kernel itself, so its dispatches need no barrier. With
  // descriptors they get one, because the validation layers take each to write the whole of a binding.
  void add_pass(const Pass& pass, Slot slot, std::uint32_t tiles) {
    const std::string name = slot == Slot::Top ? name_of(slot) : fmt::format("{} {}", name_of(slot), pass.level);
    for (std::uint64_t first = 0; first < tiles; first += limits_.workgroups) {
      Dispatch dispatch{{name_of(slot)}, {std::min(tiles - first, limits_.workgroups), 1, 1}};
      if (shape_.binds) dispatch.bind = regions_of(pass);
      dispatch.push = constants_of(pass, tiles, static_cast<std::int64_t>(first));
      plan_.steps.push_back({name, !plan_.steps.empty() && (first == 0 || shape_.binds), std::move(dispatch)});
    }
  }

  [[nodiscard]] std::uint32_t tiles_of(const Pass& pass) const {
    return static_cast<std::uint32_t>(divide_up(pass.count, shape_.tile));
  }

  Region new_carry() {
    std::uint64_t& used = plan_.scratch[kCarries].bytes;
    const Region carry{Buffers::Scratch, kCarries, divide_up(used, kAlignment) * kAlignment, bytes_};
    used = carry.offset + carry.bytes;
    return carry;
  }

  Region work(std::uint64_t count, const char* name) {
    if (work_used_ == work_.size()) {
      work_.push_back(plan_.scratch.size());
      plan_.scratch.push_back({0, name});
    }
    const std::size_t index = work_[work_used_++];
    plan_.scratch[index].bytes = std::max(plan_.scratch[index].bytes, count * bytes_);
    return {Buffers::Scratch, index, 0, count * bytes_};
  }

  const Shape& shape_;
  const Limits& limits_;
  std::uint64_t bytes_;
  bool reduces_;
  Region carry_ = kNoArray;        // Of the last piece.
  std::vector<std::size_t> work_;  // The scratch buffers that hold arrays.
  std::size_t work_used_ = 0;
  std::vector<Step> clears_;  // They all come first, behind one barrier.
  Plan plan_;
};

}  // namespace

const Names& pass_binding_names() {
  static const Names names = names_in(regions_of({}));
  return names;
}

const Names& pass_constant_names() {
  static const Names names = names_in(constants_of({}, 0, 0));
  return names;
}

Plan make_plan(const Problem& problem, const Shape& shape, const Limits& limits) {
  return Planner(problem, shape, limits).take();
}

}  // namespace scanbench
