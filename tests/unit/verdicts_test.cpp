#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "timing/measure.h"
#include "verify/crossing.h"
#include "verify/variants.h"

namespace scanbench {
namespace {

std::size_t warnings_for(const char* kernel, Cache cache, double fraction_of_copy) {
  std::vector<CaseResult> rows{{.id = {.kernel = kernel, .cache = cache},
                                .outcome = Measured{.samples_ns = {1}, .fraction_of_copy = fraction_of_copy}}};
  warn_of_incredible_rates(rows);
  return rows[0].measured()->warnings.size();
}

TEST(Rates, FarAboveACopyAreSuspectOnlyForAColdScan) {
  EXPECT_EQ(warnings_for("mine", Cache::Cold, 20), 1);
  EXPECT_EQ(warnings_for("mine", Cache::Cold, 1.1), 0);
  EXPECT_EQ(warnings_for("mine", Cache::Warm, 20), 0);
  EXPECT_EQ(warnings_for("cpu", Cache::Cold, 20), 0);
}

Crossing crossing_of(const Problem& problem, std::uint64_t tile, std::uint64_t seed) {
  return {problem, {}, {.tile = tile}, [](const Problem& /*any*/) { return Outline{Schedule::Recursive}; }, 1, seed};
}

std::set<std::size_t> patterns_in(const Trial& trial, Problem problem, std::uint64_t tile) {
  problem.n = trial.n;
  std::set<std::size_t> found;
  for (const Variation& each : variations_in(trial.patterns, patterns_for(problem, tile), trial.n))
    found.insert(each.pattern);
  return found;
}

TEST(Crossing, MeetsEveryPatternAtEveryLevelAndWithEveryRowLength) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    const std::uint64_t tile = *rc::gen::element(64, 96, 256);
    const Problem problem{.n = 1000, .segments = rows_of(*rc::gen::inRange(2, 5000))};
    const std::size_t patterns = patterns_for(problem, tile).size();
    std::map<std::uint64_t, std::set<std::size_t>> by_row_length;
    std::map<int, std::set<std::size_t>> by_level;
    std::set<std::uint64_t> has_whole_rows;
    for (const Trial& trial : crossing_of(problem, tile, seed).thorough(true)) {
      by_row_length[trial.row_length].merge(patterns_in(trial, problem, tile));
      by_level[trial.n <= tile ? 0 : trial.n <= tile * tile ? 1 : 2].merge(patterns_in(trial, problem, tile));
      if (trial.row_length > 0 && trial.n % trial.row_length == 0) has_whole_rows.insert(trial.row_length);
    }
    RC_ASSERT(by_row_length.size() >= 8U);
    RC_ASSERT(has_whole_rows.size() == by_row_length.size() - 1);
    for (const auto& [length, met] : by_row_length) RC_ASSERT(met.size() == patterns);
    for (const int level : {0, 1, 2}) RC_ASSERT(by_level[level].size() == patterns);
  }));
}

TEST(Crossing, SamplesEveryPatternForEachVariant) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    const Problem problem{.type = Type::F32, .op = *rc::gen::element(Op::Add, Op::Max, Op::Mul), .n = 1000};
    std::set<std::size_t> met;
    for (const Trial& trial : crossing_of(problem, 512, seed).sample(false))
      met.merge(patterns_in(trial, problem, 512));
    RC_ASSERT(met.size() == patterns_for(problem, 512).size());
  }));
}

TEST(Variants, CoverEveryValueAndGivenRoomEveryPair) {
  const std::vector<Parameter> parameters{{"A", {1, 2, 3, 4, 5}}, {"B", {7, 8, 9}}, {"C", {0, 1}}};
  for (const std::size_t most : {0, 40}) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
    std::set<std::uint32_t> values;
    const std::vector<Params> found = covering(parameters, {}, most, 5);
    for (const Params& params : found) {
      pairs.emplace(params.at("A"), params.at("B"));
      values.insert({params.at("A"), params.at("B")});
    }
    EXPECT_EQ(values.size(), 8);
    EXPECT_EQ(pairs.size(), most == 0 ? 5 : 15);
  }
}

TEST(TakenSizes, FindWhatAPlanTakes) {
  EXPECT_TRUE(rc::check([] {
    const std::uint64_t step = *rc::gen::element(1, 3, 256, 384, 1000, 2816, 12288);
    const TakenSizes sizes(
        [&](std::uint64_t n) {
          if (n % step != 0) throw Failure(Status::Unsupported, "whole blocks only");
          return Plan();
        },
        {}, 0);
    const std::uint64_t n = *rc::gen::inRange(1, 1 << 22);
    RC_ASSERT(sizes.nearest(n) == divide_up(n, step) * step);
  }));
}

}  // namespace
}  // namespace scanbench
