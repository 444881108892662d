#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "timing/measure.h"
#include "verify/edge_sizes.h"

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

// Or the command under a failure would not repeat it.
TEST(Trials, TryNoDataThatVerifyLeavesOutAtTheirSize) {
  EXPECT_TRUE(rc::check([] {
    const Type type = static_cast<Type>(*rc::gen::inRange<std::size_t>(0, kTypes.size()));
    const std::uint64_t tile = std::uint64_t{*rc::gen::inRange<std::uint32_t>(1, 64)} << *rc::gen::inRange(0, 19);
    const auto schedule = *rc::gen::element(Schedule::Recursive, Schedule::ThreeStep, Schedule::SinglePass);
    std::vector<Trial> trials = tail_trials({type}, tile);
    trials.push_back(piece_trial({type}, tile));
    for (const Trial& level : level_trials({type}, schedule, tile)) trials.push_back(level);
    for (const Trial& trial : trials) {
      RC_ASSERT(trial.n > 0U);
      RC_ASSERT(trial.coverage <= coverage_at({.type = type, .n = trial.n}, tile));
    }
  }));
}

}  // namespace
}  // namespace scanbench
