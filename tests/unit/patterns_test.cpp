#include "data/patterns.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include <numeric>
#include <random>
#include <set>

#include "problem/component.h"
#include "reference/range.h"
#include "reference/reference.h"

namespace scanbench {
namespace {

template <typename T>
std::vector<T> all_values(const Data& data, const Problem& problem) {
  std::vector<T> values(problem.n * info(problem.type).bytes / sizeof(T));
  data.read(0, std::as_writable_bytes(std::span(values)));
  return values;
}

template <typename T>
Data data_of(const std::vector<T>& values, Type type, bool exact) {
  const auto bytes = std::as_bytes(std::span(values));
  return stored_data({bytes.begin(), bytes.end()}, type, exact);
}

template <typename T>
Findings findings_of(const Problem& problem, const Data& data, const std::vector<T>& output, std::uint64_t tile) {
  return make_reference(problem, data)->check(0, std::as_bytes(std::span(output)), tile);
}

// A right kernel may reduce floats in any order, and no pattern may accuse it.
template <typename Operator>
void expect_any_order_passes(const Problem& problem, std::uint64_t tile, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  for (const DataSet& set : data_sets(problem, tile, seed, Coverage::Full)) {
    const Data data = set.make();
    auto values = all_values<typename Operator::Value>(data, problem);
    std::ranges::shuffle(values, random);
    while (values.size() > 1) {
      for (std::size_t i = 0; i < values.size() / 2; ++i) {
        values[i] = Operator::combine(values[i], values[values.size() - 1 - i]);
      }
      values.resize((values.size() + 1) / 2);
    }
    RC_LOG() << name_of(problem.type) << " " << name_of(problem.op) << ": " << set.pattern << "\n";
    RC_ASSERT(findings_of(problem, data, values, tile).bad_elements == 0U);
  }
}

TEST(Families, HaveOneAnswerInEveryOrder) {
  EXPECT_TRUE(rc::check([] {
    const auto type = *rc::gen::element(Type::F32, Type::F64);
    const auto op = *rc::gen::element(Op::Add, Op::Mul, Op::Min, Op::Max);
    const std::uint64_t tile = *rc::gen::element(1, 2, 7, 64, 256);
    const Problem problem{type, op, Mode::Reduce, *rc::gen::inRange<std::uint64_t>(1, 6 * tile + 50)};
    visit_operator(type, op, [&]<typename Operator>(Operator /*tag*/) {
      expect_any_order_passes<Operator>(problem, tile, *rc::gen::arbitrary<std::uint64_t>());
    });
  }));
}

TEST(Families, DoNotChangeWithTheCoverage) {
  const Problem problem{Type::I64, Op::Min, Mode::Reduce, 300};
  const auto all = data_sets(problem, 64, 5, Coverage::Full);
  std::set<std::uint32_t> numbers;
  for (const DataSet& set : all) EXPECT_TRUE(numbers.insert(set.number).second);
  for (const DataSet& set : data_sets(problem, 64, 5, Coverage::TileEdges)) {
    const auto twin = std::ranges::find(all, set.number, &DataSet::number);
    ASSERT_NE(twin, all.end());
    EXPECT_EQ(all_values<std::int64_t>(twin->make(), problem), all_values<std::int64_t>(set.make(), problem));
  }
}

// This holds for a new operator too, or it needs a shape of its own.
TEST(Families, ShowTheLossOfAnyTileEdgeInAReduction) {
  constexpr std::uint64_t kTile = 32;
  for (const TypeInfo& type : kTypes) {
    for (std::size_t op = 0; op < kOps.size(); ++op) {
      const Problem problem{type.type, static_cast<Op>(op), Mode::Reduce, 5 * kTile};
      if (!goes_with(problem.type, problem.op)) continue;
      visit_operator(problem.type, problem.op, [&]<typename Operator>(Operator /*tag*/) {
        using Value = typename Operator::Value;
        if (sizeof(Value) != type.bytes) return;
        auto sets = data_sets(problem, kTile, 1, Coverage::Full);
        sets.push_back({"", 0, [&] { return exact_data(problem, 1); }});
        std::set<std::uint64_t> shown;
        for (const DataSet& set : sets) {
          const auto values = all_values<Value>(set.make(), problem);
          for (std::uint64_t lost = 0; lost < problem.n; lost += lost % kTile == 0 ? kTile - 1 : 1) {
            auto rest = values;
            rest[lost] = Operator::identity();
            const auto total = [](const auto& all) {
              return std::accumulate(all.begin(), all.end(), Operator::identity(), Operator::combine);
            };
            if (total(rest) != total(values)) shown.insert(lost);
          }
        }
        EXPECT_EQ(shown.size(), 10) << type.name << " " << name_of(problem.op);
      });
    }
  }
}

TEST(Component, RanksFloatsFromInfinityToInfinity) {
  const Component lane({Type::F32, Op::Max}, 0);
  const auto value = [&](std::uint64_t rank) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(lane.of_rank(rank)));
  };
  EXPECT_EQ(value(0), -HUGE_VALF);
  EXPECT_EQ(value(lane.top_rank()), HUGE_VALF);
  EXPECT_TRUE(rc::check([&](std::uint64_t any) {
    const std::uint64_t rank = any % lane.top_rank();
    RC_ASSERT(value(rank) <= value(rank + 1));
  }));
}

bool leaves_range(Op op, const std::vector<float>& values, Grouping grouping = Grouping::Neighbours) {
  return can_leave_range({Type::F32, op, Mode::Inclusive, values.size()}, data_of(values, Type::F32, false),
                         values.size(), grouping);
}

TEST(Range, IsLeftByARunOfNeighboursOrByAnyChoice) {
  EXPECT_TRUE(leaves_range(Op::Mul, {1e20F, 1e20F, 1e-20F}));
  EXPECT_TRUE(leaves_range(Op::Mul, {0, 1, 1e20F, 1e20F}));
  EXPECT_TRUE(leaves_range(Op::Mul, {1e30F, 1e-25F, -1e-25F}));
  EXPECT_TRUE(leaves_range(Op::Add, {3e38F, -3e38F, -3e38F}));
  EXPECT_FALSE(leaves_range(Op::Add, {3e38F, -3e38F, 3e38F}));
  EXPECT_TRUE(leaves_range(Op::Add, {3e38F, -3e38F, 3e38F}, Grouping::Any));
  EXPECT_FALSE(leaves_range(Op::Mul, {1e19F, 1e19F, 0, 1e-30F}, Grouping::Any));
  EXPECT_FALSE(leaves_range(Op::Max, {3e38F, 3e38F}));
}

TEST(Reference, LetsMinAndMaxFlushDenormalsAndNothingElse) {
  const Problem problem{Type::F32, Op::Max, Mode::Inclusive, 3};
  const Data data = data_of<float>({-1e-40F, 1e-40F, 2e-38F}, Type::F32, true);
  EXPECT_EQ(findings_of<float>(problem, data, {0, 0, 2e-38F}, 1).bad_elements, 0);
  EXPECT_EQ(findings_of<float>(problem, data, {2e-38F, 0, 0}, 1).bad_elements, 2);
}

TEST(Reference, LetsATileAddAUsersTermsOneByOne) {
  std::vector<float> values(131, 1);
  values[0] = 0x1p24F;
  const Problem problem{Type::F32, Op::Add, Mode::Inclusive, values.size()};
  Data data = data_of(values, Type::F32, false);
  const std::vector<float> stuck(values.size(), 0x1p24F);
  const Findings findings = findings_of(problem, data, stuck, 256);
  EXPECT_EQ(findings.near_misses, findings.bad_elements);
  EXPECT_NEAR(findings.worst_over_allowed, 130 / (2 * 64.5), 0.01);
  data.is_generated = false;
  EXPECT_EQ(findings_of(problem, data, stuck, 256).bad_elements, 0);
}

}  // namespace
}  // namespace scanbench
