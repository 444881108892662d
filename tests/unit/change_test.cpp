#include "results/change.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

namespace scanbench {
namespace {

using Noise = std::function<double(std::mt19937&)>;  // A factor on one process's times.

// Samples one case as `ab` does. Within a process the samples agree, whatever the noise between processes.
Verdict decide(const Criteria& criteria, double slowdown, const Noise& noise, std::mt19937& random) {
  const auto process = [&](double factor) {
    const double ns = 1e6 * factor * noise(random) * std::uniform_real_distribution(1.0, 1.0001)(random);
    return CaseResult{.outcome = Measured{.samples_ns = {ns}}};
  };
  CaseResult base = process(1);
  CaseResult changed = process(slowdown);
  for (int round = 2; round <= 20; ++round) {
    add_repeat(base, process(1));
    add_repeat(changed, process(slowdown));
    const Verdict verdict = judge(&base, &changed, criteria).verdict;
    if (verdict != Verdict::Inconclusive) return verdict;
  }
  return Verdict::Inconclusive;
}

Noise normal(double spread) {
  return [=](std::mt19937& random) { return std::lognormal_distribution(0.0, spread)(random); };
}

// The threshold is far below the noise, so only the statistics stand between noise and an alarm.
TEST(Rounds, RaiseAFalseAlarmInUnderOneSuiteInTwenty) {
  constexpr int kSuites = 60;
  constexpr int kCases = 10;
  const Noise two_speeds = [](std::mt19937& random) { return random() % 2 == 0 ? 1.0 : 1.5; };
  const Noise rare_stalls = [](std::mt19937& random) { return random() % 8 == 0 ? 3.0 : normal(0.02)(random); };
  std::mt19937 random(1);
  for (const Noise& noise : {normal(0.1), two_speeds, rare_stalls}) {
    int alarms = 0;
    for (int i = 0; i < kSuites * kCases; ++i) {
      alarms += decide(criteria_for_rounds(0.001, kCases), 1, noise, random) == Verdict::Slower ? 1 : 0;
    }
    EXPECT_LE(alarms, kSuites / 20);
  }
}

TEST(Rounds, DecideEitherWayOnAQuietMachine) {
  std::mt19937 random(1);
  const Criteria criteria = criteria_for_rounds(0.01, 20);
  for (int i = 0; i < 50; ++i) {
    EXPECT_EQ(decide(criteria, 1, normal(0.002), random), Verdict::Same);
    EXPECT_EQ(decide(criteria, 1.02, normal(0.002), random), Verdict::Slower);
    EXPECT_EQ(decide(criteria, 0.98, normal(0.002), random), Verdict::Faster);
  }
}

}  // namespace
}  // namespace scanbench
