#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "backend/vulkan/api/ticks.h"
#include "base/error.h"
#include "device/description.h"
#include "execution/clock.h"
#include "results/statistics.h"
#include "timing/samples.h"

namespace scanbench {
namespace {

TEST(Timestamps, SurviveAWrap) {
  EXPECT_NEAR(elapsed_ns((std::uint64_t{1} << 36) - 10, 5, 36, 52.0833).value_or(0), 781.25, 0.001);
  EXPECT_EQ(elapsed_ns(~std::uint64_t{0}, 9, 64, 1), 10);
}

TEST(Timestamps, ThatMakeNoSenseGiveNoSample) {
  EXPECT_FALSE(elapsed_ns(1000, 1000, 64, 1));
  EXPECT_FALSE(elapsed_ns(1000, 0, 64, 1));
  EXPECT_FALSE(elapsed_ns((std::uint64_t{1} << 36) - 10, 0, 36, 1));
  EXPECT_FALSE(elapsed_ns(1000, 999, 36, 1));
}

TEST(Statistics, IntervalsAreTheTextbookOrderStatistics) {
  for (const auto& [count, low, high] :
       {std::tuple(1, 1, 1), {6, 1, 6}, {9, 2, 8}, {20, 6, 15}, {100, 40, 61}, {5000, 2431, 2570}}) {
    std::vector<double> samples(count);
    std::iota(samples.rbegin(), samples.rend(), 1);
    const Summary summary = summarize(samples);
    EXPECT_EQ(std::tuple(summary.low, summary.median, summary.high),
              std::tuple(1.0 * low, (count + 1) / 2.0, 1.0 * high));
  }
}

TEST(Turns, OfShortScansVaryTheirLeadIn) {
  for (const double seconds : {0.0, 1e-4, 6e-4}) {
    EXPECT_EQ(samples_in_turn(seconds), 8);
    for (const std::uint32_t sample : {0, 1, 2, 3}) EXPECT_EQ(warm_ups_for(seconds, sample), 1 + sample % 3);
  }
}

// Without a lead-in, the turn's lone scan is its sample, and it must not count twice.
TEST(Turns, WithNoLeadInHaveOneSample) {
  for (int microseconds = 100; microseconds < 20'000; microseconds += 33) {
    const double seconds = microseconds / 1e6;
    EXPECT_EQ(warm_ups_for(seconds, 0) == 0, microseconds > 5000) << seconds;
    if (microseconds > 5000) {
      EXPECT_EQ(samples_in_turn(seconds), 1) << seconds;
    }
  }
}

// Adds the turns in a cycle until there are enough.
Measured sampled(const std::vector<Turn>& turns, double most_seconds) {
  Samples samples(most_seconds);
  for (std::size_t i = 0; !samples.enough(); ++i) samples.add(turns[i % turns.size()]);
  return samples.measured();
}

bool warns(const Measured& row, const char* code) { return std::ranges::count(row.warnings, code, &Warning::code) > 0; }

TEST(Samples, StopOnPrecision) {
  const Measured row = sampled({{{1e6, 1.001e6}, 0, 2e6, 0.01}}, 100);
  EXPECT_EQ(row.samples_ns.size(), 12);
  EXPECT_TRUE(row.warnings.empty());
}

TEST(Samples, StopOnTimeButNeverBelowThree) {
  const Measured row = sampled({{{1e9}, 0, 1e9, 1}, {{2e9}, 0, 2e9, 2}}, 0);
  EXPECT_EQ(row.samples_ns.size(), 3);
  EXPECT_TRUE(warns(row, "unsettled"));
}

TEST(Samples, DroppedOnesAreCounted) {
  const Measured row = sampled({{{1e6}, 2, 2e6, 0.01}}, 100);
  ASSERT_TRUE(warns(row, "dropped_samples"));
  EXPECT_TRUE(row.warnings[0].message.starts_with("12 samples"));
}

TEST(Samples, FallBackOnTheHostClockAndSaySo) {
  const Measured row = sampled({{{}, 1, 2e6, 0.01}}, 100);
  EXPECT_EQ(row.median_ns(), 2e6);
  EXPECT_TRUE(warns(row, "host_timer"));
}

TEST(Samples, AtALowClockAreTakenAgain) {
  const Turn slow{{2e6, 2e6, 2e6}, 0, 3e6, 0.01, 200, true};
  const Measured row = sampled({slow, slow, {{1e6, 1e6, 1e6}, 0, 2e6, 0.01, 40}}, 100);
  EXPECT_EQ(std::ranges::max(row.samples_ns), 1e6);
  EXPECT_EQ(row.control_ns, 40);
  EXPECT_EQ(sampled({slow}, 1).control_ns, 200);  // If no better come, the row shows its clock.
}

// Slow until it has had 0.4 s of load, and steady meanwhile.
struct SleepyGpu {
  GpuClock clock{{[this] { return loaded < 0.4 ? 230 : top_ns; }, [this] { now += 0.01, loaded += 0.01; },
                  [this] { return now; }}};
  double now = 0;
  double loaded = 0;
  double top_ns = 40;
};

TEST(GpuClock, OutwaitsASteadyLowClockAndThenCostsNothing) {
  SleepyGpu gpu;
  EXPECT_EQ(gpu.clock.bring_up(), 40);
  const double warm_at = gpu.now;
  EXPECT_EQ(gpu.clock.bring_up(), 40);
  EXPECT_EQ(gpu.now, warm_at);

  gpu.loaded = 0;
  EXPECT_TRUE(gpu.clock.can_rise(gpu.clock.read_control()));
  EXPECT_EQ(gpu.clock.bring_up(), 40);
  EXPECT_NEAR(gpu.now - warm_at, 0.4, 0.02);
}

TEST(GpuClock, ReportsThrottlingWithoutFightingItForever) {
  SleepyGpu gpu;
  gpu.clock.bring_up();
  gpu.top_ns = 50;
  EXPECT_TRUE(gpu.clock.is_low(gpu.clock.bring_up()));
  const double gave_up_at = gpu.now;
  EXPECT_FALSE(gpu.clock.can_rise(gpu.clock.bring_up()));
  EXPECT_EQ(gpu.now, gave_up_at);
}

TEST(Devices, AreChosenByKindIndexOrName) {
  std::vector<Description> devices{
      {"llvmpipe", "cpu"}, {"Intel Xe", "integrated"}, {"RTX 4090", "discrete"}, {"RTX 680", "discrete"}};
  devices[3].unusable = "too old";
  for (const auto& [wanted, index] :
       {std::pair("", 2), {"gpu", 2}, {" CPU ", 0}, {"1", 1}, {"intel", 1}, {"4090", 2}, {"rtx", 2}}) {
    EXPECT_EQ(choose_device(devices, wanted), index) << wanted;
  }
  for (const char* wanted : {"3", "9", "radeon", "l"}) EXPECT_THROW(choose_device(devices, wanted), Error) << wanted;
}

}  // namespace
}  // namespace scanbench
