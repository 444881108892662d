#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "backend/runner.h"
#include "plan/schedule.h"
#include "problem/operators.h"

namespace scanbench {
namespace {

using AffineMap = MapOf<std::uint32_t>;
using Compose = Operator<AffineMap, Op::Affine>;

using Values = std::vector<AffineMap>;
constexpr std::uint64_t kBytes = sizeof(AffineMap);

struct Setup {
  Problem problem;
  Tiling tiling;
  Limits limits;
};

Setup random_setup() {
  const auto up_to = [](std::uint64_t lowest, std::uint64_t highest) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, highest + 1));
  };
  Setup setup{{Type::U32x2, Op::Affine, static_cast<Mode>(up_to(0, 2)), up_to(1, 600)},
              {static_cast<Schedule>(up_to(0, 2)), up_to(2, 9), 4 * up_to(0, 1), 8 * up_to(0, 1), up_to(0, 1) == 1,
               up_to(0, 1) == 1}};
  setup.limits.allocation_bytes = guarded_bytes(kBytes * up_to(1, 800));
  setup.limits.workgroups = up_to(1, 40);
  setup.limits.binding_bytes = kBytes * up_to(256, 600);
  setup.tiling.binds = up_to(0, 1) == 1;
  return setup;
}

// A dispatch, as its shader would read it from the push constants.
struct Pass {
  Slot slot;
  bool barrier_before;
  Region source, target, partial, totals, state, carry_in, carry_out;
  std::uint32_t count, tiles, first_tile, workgroups;
};

std::vector<Pass> passes_of(const Plan& plan) {
  std::vector<Pass> passes;
  for (const Step& step : plan.steps) {
    const auto* dispatch = std::get_if<Dispatch>(&step.action);
    if (dispatch == nullptr) continue;
    const auto value = [&](const char* name) {
      return std::ranges::find(dispatch->push, name, &Argument::name)->value;
    };
    const auto region = [&](const char* name) { return std::get<Region>(value(name)); };
    const auto number = [&](const char* name) {
      return static_cast<std::uint32_t>(std::get<std::int64_t>(value(name)));
    };
    passes.push_back({static_cast<Slot>(choose_name(dispatch->shader.name, names_of(Slot{}), "slot")),
                      step.barrier_before, region("source"), region("target"), region("partial"), region("totals"),
                      region("state"), region("carry_in"), region("carry_out"), number("count"), number("tiles"),
                      number("first_tile"), static_cast<std::uint32_t>(dispatch->groups[0])});
  }
  return passes;
}

std::vector<Region> clears_of(const Plan& plan) {
  std::vector<Region> clears;
  for (const Step& step : plan.steps) {
    if (const auto* fill = std::get_if<Fill>(&step.action)) clears.push_back(fill->target);
  }
  return clears;
}

// Runs a plan as the kernel contract describes it. Every access is bounds-checked, and scratch starts as rubbish.
class Machine {
 public:
  Machine(const Setup& setup, const Plan& plan, const Values& input) : setup_(setup) {
    const auto counts = piece_counts(setup.problem, setup.limits);
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const auto first = input.begin() + static_cast<std::ptrdiff_t>(i * counts[0]);
      memory_[{Buffers::Input, i}].assign(first, first + static_cast<std::ptrdiff_t>(counts[i]));
      memory_[{Buffers::Output, i}].resize(counts[i], {6, 6});
    }
    for (std::size_t i = 0; i < plan.scratch.size(); ++i)
      memory_[{Buffers::Scratch, i}].resize(plan.scratch[i].bytes / kBytes, {6, 6});
    for (const auto& pass : passes_of(plan)) {
      RC_ASSERT(pass.workgroups >= 1U && pass.workgroups <= setup.limits.workgroups);
      for (std::uint32_t i = 0; i < pass.workgroups; ++i) run_tile(pass, pass.first_tile + i);
    }
    for (std::size_t i = 0; i < counts.size(); ++i)
      std::ranges::copy(memory_[{Buffers::Output, i}], std::back_inserter(output));
    output.resize(setup.problem.outputs());
  }

  Values output;

 private:
  AffineMap& at(const Region& region, std::uint64_t index) {
    RC_ASSERT((index + 1) * kBytes <= region.bytes);
    RC_ASSERT(!setup_.tiling.binds || (region.bytes <= setup_.limits.binding_bytes && region.offset % 256 == 0));
    return memory_.at({region.buffers, region.index}).at(region.offset / kBytes + index);
  }

  void run_tile(const Pass& pass, std::uint64_t tile) {
    const Mode mode = setup_.problem.mode;
    const bool loops = pass.slot == Slot::Top && setup_.tiling.schedule == Schedule::ThreeStep;
    const std::uint64_t first = tile * setup_.tiling.tile;
    const std::uint64_t end = loops ? pass.count : std::min<std::uint64_t>(first + setup_.tiling.tile, pass.count);
    AffineMap running = pass.carry_in.bytes > 0 && pass.slot != Slot::Up ? at(pass.carry_in, 0) : Compose::identity();
    if (pass.slot == Slot::Down) {
      if (mode == Mode::Exclusive || tile > 0) running = at(pass.totals, mode == Mode::Exclusive ? tile : tile - 1);
      for (std::uint64_t i = first; i < end; ++i) at(pass.target, i) = Compose::combine(running, at(pass.partial, i));
      return;
    }
    if (pass.slot == Slot::Top && tile > 0) running = chained_;
    for (std::uint64_t i = first; i < end; ++i) {
      const AffineMap before = std::exchange(running, Compose::combine(running, at(pass.source, i)));
      if (mode != Mode::Reduce) at(pass.target, i) = mode == Mode::Exclusive ? before : running;
    }
    chained_ = running;
    if (pass.slot == Slot::Up) at(pass.totals, tile) = running;
    if (pass.slot == Slot::Top && tile + 1 == pass.tiles) at(pass.carry_out, 0) = running;
  }

  const Setup& setup_;
  std::map<std::pair<Buffers, std::size_t>, Values> memory_;
  AffineMap chained_{};
};

bool overlap(const Region& a, const Region& b) {
  return a.buffers != Buffers::None && a.buffers == b.buffers && a.index == b.index && a.offset < b.offset + b.bytes &&
         b.offset < a.offset + a.bytes;
}

// Whether some pass touches what another wrote, or writes what another read, with no barrier between them.
bool has_hazard(const Plan& plan) {
  std::vector<Region> written = clears_of(plan);
  std::vector<Region> read;
  for (const auto& pass : passes_of(plan)) {
    if (pass.first_tile > 0) continue;
    if (pass.barrier_before) written = read = {};
    const std::vector writes{pass.target, pass.state, pass.carry_out, pass.slot == Slot::Up ? pass.totals : Region{}};
    const std::vector reads{pass.source, pass.partial, pass.totals, pass.carry_in};
    const auto clash = [](const auto& some, const auto& others) {
      return std::ranges::find_first_of(some, others, overlap) != some.end();
    };
    if (clash(reads, written) || clash(writes, written) || clash(writes, read)) return true;
    written.insert(written.end(), writes.begin(), writes.end());
    read.insert(read.end(), reads.begin(), reads.end());
  }
  return false;
}

TEST(Plan, GivesWhatASerialScanGives) {
  EXPECT_TRUE(rc::check([] {
    const auto setup = random_setup();
    Values input(setup.problem.n);
    for (std::uint32_t i = 0; i < input.size(); ++i) input[i] = {i * 2654435761U | 1, i * i + 7};
    Values expected(input.size());
    if (setup.problem.mode == Mode::Exclusive) {
      std::exclusive_scan(input.begin(), input.end(), expected.begin(), Compose::identity(), Compose::combine);
    } else {
      std::inclusive_scan(input.begin(), input.end(), expected.begin(), Compose::combine);
    }
    if (setup.problem.mode == Mode::Reduce) expected = {expected.back()};
    RC_ASSERT(Machine(setup, make_plan(setup.problem, setup.tiling, setup.limits), input).output == expected);
  }));
}

TEST(Plan, HasABarrierBetweenEveryWriteAndItsReader) {
  EXPECT_TRUE(rc::check([] {
    const auto setup = random_setup();
    RC_ASSERT(!has_hazard(make_plan(setup.problem, setup.tiling, setup.limits)));
  }));
}

Limits large_gpu() { return {std::uint64_t{80} << 30, (std::uint64_t{4} << 30) - (2 << 20), 0x7FFFFFFF}; }

TEST(Plan, NeedsEachOfItsBarriers) {
  for (const Tiling& tiling : {Tiling{Schedule::Recursive, 16}, Tiling{Schedule::SinglePass, 16, 4, 8}}) {
    const Plan plan = make_plan({Type::U32, Op::Add, Mode::Inclusive, 5000}, tiling, large_gpu());
    ASSERT_TRUE(plan.steps.back().barrier_before);
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
      Plan broken = plan;
      broken.steps[i].barrier_before = false;
      EXPECT_EQ(has_hazard(broken), plan.steps[i].barrier_before) << plan.steps[i].name;
    }
  }
}

TEST(Plan, NeverTruncatesALargeSize) {
  Limits small_grid = large_gpu();
  small_grid.workgroups = 65535;
  for (const int power : {30, 31, 32}) {
    for (const Schedule schedule : {Schedule::Recursive, Schedule::ThreeStep, Schedule::SinglePass}) {
      const std::uint64_t n = (std::uint64_t{1} << power) + 1;
      std::uint64_t scanned = 0;
      for (const auto& pass :
           passes_of(make_plan({Type::U32, Op::Add, Mode::Inclusive, n}, {schedule, 1024}, small_grid))) {
        EXPECT_LE(pass.source.bytes, std::uint64_t{1} << 31);
        EXPECT_LE(pass.workgroups, 65535);
        if (pass.source.buffers != Buffers::Input || pass.slot == Slot::Down) continue;
        scanned += std::min<std::uint64_t>(pass.workgroups * 1024ULL, pass.count - pass.first_tile * 1024ULL);
      }
      EXPECT_EQ(scanned, n);
    }
  }
}

TEST(Plan, ClearsStateInEveryScanUnlessTheKernelKeepsIt) {
  const Problem problem{Type::U32, Op::Add, Mode::Inclusive, 100};
  const Plan cleared = make_plan(problem, {Schedule::SinglePass, 10, 4, 8}, large_gpu());
  ASSERT_EQ(clears_of(cleared).size(), 1);
  EXPECT_EQ(clears_of(cleared)[0].bytes, 84);
  EXPECT_FALSE(overlap(clears_of(cleared)[0], cleared.status));
  EXPECT_TRUE(clears_of(make_plan(problem, {Schedule::SinglePass, 10, 4, 8, true}, large_gpu())).empty());
}

}  // namespace
}  // namespace scanbench
