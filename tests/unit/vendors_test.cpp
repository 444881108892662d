#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "device/driver_figures.h"
#include "execution/watchdog.h"
#include "kernel/catalog.h"
#include "kernel/spills.h"
#include "plan/column_grid.h"
#include "plan/script.h"
#include "problem/failure.h"

namespace scanbench {
namespace {

TEST(Spills, LowerTheFirstParameterThatHelpsAndNoFurtherThanNeeded) {
  const std::vector<Parameter> open{{"GROUP", {256, 128}}, {"ROWS", {11, 3, 8, 5, 13}}, {"TICKET", {1, 0}}};
  const Params usual{{"GROUP", 256}, {"ROWS", 11}, {"TICKET", 1}};
  const auto with_room_for = [&](std::uint64_t rows) {
    return with_fewest_spills(usual, open, [&](const Params& params) -> std::optional<std::uint64_t> {
      if (params.at("ROWS") == 8) return std::nullopt;
      return params.at("TICKET") * (params.at("ROWS") - std::min<std::uint64_t>(params.at("ROWS"), rows));
    });
  };
  EXPECT_EQ(with_room_for(11), usual);
  EXPECT_EQ(format_params(with_room_for(9)), "GROUP=256 ROWS=5 TICKET=1");
  EXPECT_EQ(format_params(with_room_for(1)), "GROUP=256 ROWS=3 TICKET=1");
}

TEST(Spills, AreUnknownUnlessTheDriverCountsThem) {
  EXPECT_EQ(spills_in({{"Spilled SGPRs", 4}, {"Spilled VGPRs", 0}}), 0);
  EXPECT_EQ(spills_in({{"Fill Count", 1241}, {"Spill Count", 823}}), 823);
  EXPECT_EQ(spills_in({{"Register Count", 64}}), std::nullopt);
}

TEST(Defaults, NarrowTheSubgroupsOnlyWhereTheyCanGoBelow32AndNoSizeIsAskedFor) {
  const auto lanes = [](const char* kernel, std::uint32_t least, std::uint32_t own, std::uint32_t asked = 0) {
    const Limits limits{.subgroup_size = own, .min_subgroup_size = least, .max_subgroup_size = own};
    return defaults_for(built_in_kernel(kernel), {}, {.subgroup_size = asked}, limits).subgroup_size;
  };
  EXPECT_EQ(lanes("lookback", 8, 32), 8);
  EXPECT_EQ(lanes("subgroup", 8, 32), 16);
  EXPECT_EQ(lanes("blelloch", 8, 32), 32);
  for (const char* kernel : {"lookback", "subgroup"}) {
    EXPECT_EQ(lanes(kernel, 8, 32, 32), 32);
    EXPECT_EQ(lanes(kernel, 32, 32), 32);
    EXPECT_EQ(lanes(kernel, 32, 64), 64);
  }
}

// Lavapipe's subgroups are narrow, so no other test reaches the rule's lines for a GPU.
TEST(Defaults, OfLookbackSuitTheShaderOnAGpuAtEverySize) {
  const Kernel kernel = built_in_kernel("lookback");
  const Limits limits{.subgroup_size = 32, .min_subgroup_size = 32, .max_subgroup_size = 32};
  for (const Type type : {Type::F16, Type::U32, Type::F64, Type::U32x4, Type::U32x16}) {
    std::uint32_t last_rows = 0;
    for (std::uint64_t n = 1; n <= std::uint64_t{1} << 32; n *= 2) {
      Params params = defaults_for(kernel, {.type = type}, {.n = n}, limits).params;
      params.insert({{"ROWS", kernel.parameters.at(0).values.at(0)}, {"BLOCK_LANES", 1}});
      EXPECT_GE(params["ROWS"], last_rows) << name_of(type) << n;
      last_rows = params["ROWS"];
      EXPECT_LE(params["ROWS"] * (params["COLUMNS"] == 1 ? 16 : info(type).bytes), 256);
      EXPECT_EQ(limits.subgroup_size % params["BLOCK_LANES"], 0);
    }
  }
}

TEST(Defaults, OfLookbackDropTheTicketOnlyWhereWorkgroupsStartInOrder) {
  for (const bool in_order : {false, true}) {
    const Limits limits{.subgroup_size = 32, .min_subgroup_size = 32, .starts_in_order = in_order};
    EXPECT_EQ(defaults_for(built_in_kernel("lookback"), {}, {.n = 1 << 28}, limits).params.at("TICKET"), !in_order);
  }
}

TEST(Defaults, OfLookbackFillSubgroupsOfEverySize) {
  for (const std::uint32_t size : {32, 64, 128}) {
    const Limits limits{.subgroup_size = size, .min_subgroup_size = size};
    for (const Type type : {Type::F16, Type::U32, Type::F32, Type::F64, Type::U32x4, Type::U32x16}) {
      const Params params = defaults_for(built_in_kernel("lookback"), {.type = type}, {.n = 1 << 28}, limits).params;
      EXPECT_EQ(params.at("WORKGROUP_SIZE") % size, 0) << name_of(type);
    }
  }
}

TEST(Defaults, OfLookbackTakeColumnsForScansOfU32x16Only) {
  const auto has_columns = [](const Problem& problem) {
    const Limits limits{.subgroup_size = 32, .min_subgroup_size = 32};
    return defaults_for(built_in_kernel("lookback"), problem, {.n = 1000}, limits).params.contains("COLUMNS");
  };
  EXPECT_TRUE(has_columns({.type = Type::U32x16, .mode = Mode::Exclusive}));
  EXPECT_FALSE(has_columns({.type = Type::U32x4}));
  EXPECT_FALSE(has_columns({.type = Type::U32x16, .mode = Mode::Select}));
  EXPECT_TRUE(has_columns({.type = Type::U32x16, .direction = Direction::Reverse}));
  EXPECT_TRUE(has_columns({.type = Type::U32x16, .placement = Placement::InPlace}));
}

TEST(Defaults, OfLookbackWalkOnlyDownManyColumnsAndKeepTheStateSmall) {
  const Limits limits{.subgroup_size = 32, .min_subgroup_size = 32, .starts_in_order = true};
  const Kernel kernel = built_in_kernel("lookback");
  EXPECT_TRUE(rc::check([&] {
    const auto on_log_scale = [](double most) {
      return static_cast<std::uint64_t>(2 * std::pow(most / 2, *rc::gen::resize(100, rc::gen::inRange(0, 1000)) / 1e3));
    };
    const std::uint64_t columns = on_log_scale(1e7), length = on_log_scale(1e8 / static_cast<double>(columns));
    Problem problem{.type = *rc::gen::element(Type::BF16, Type::F32, Type::I64),
                    .n = 100'000'000 / (length * columns) * length * columns,
                    .segments = columns_of(length, columns)};
    Params params = defaults_for(kernel, problem, {.n = problem.n}, limits).params;
    const std::uint64_t span = std::uint64_t{params["ROWS"]} * 16 / problem.output_bytes();
    const Tiling tiling{
        .tile = params["WORKGROUP_SIZE"] * span, .strip = params["STRIP"], .span = span, .walks = params["WALK"] == 1};
    const ColumnGrid grid = column_grid(problem, tiling, problem.n);
    RC_ASSERT(grid.tiles >= 300U);
    RC_ASSERT(grid.statuses * 2 * problem.accumulator_bytes() * 20 < problem.n * problem.input_bytes());
  }));
}

TEST(ColumnGrids, LeaveNoStreamHalfEmpty) {
  const Problem problem{.type = Type::BF16, .n = std::uint64_t{3} * 1836 * 128, .segments = columns_of(1836, 128)};
  const ColumnGrid grid = column_grid(problem, {.tile = std::uint64_t{128} * 96, .strip = 128, .span = 96}, problem.n);
  EXPECT_EQ(grid.tiles, 58U);  // Two entries fill 39 bands well, but a second such stream would be half empty.
}

TEST(Watchdogs, NeverLetAScanReachTheirTimeAndRefuseNoneThatIsFarBelowIt) {
  EXPECT_TRUE(rc::check([] {
    const std::uint64_t n = std::uint64_t{1} << *rc::gen::inRange(0, 33);
    const double each_seconds = std::ldexp(1.0, -*rc::gen::inRange(16, 42));
    const double start_seconds = std::ldexp(1.0, -*rc::gen::inRange(6, 20));
    const auto seconds_at = [&](std::uint64_t m) { return start_seconds + each_seconds * static_cast<double>(m); };
    Watchdog watchdog(2);
    try {
      watchdog.admit("mine", n, [&](std::uint64_t m) {
        RC_ASSERT(m < n && seconds_at(m) <= 1);
        return seconds_at(m);
      });
      RC_ASSERT(seconds_at(n) <= 1);
    } catch (const Failure&) {
      RC_ASSERT(seconds_at(n) > 0.9);
    }
  }));
}

TEST(Watchdogs, AreAssumedUnlessTheDeviceIsKnownToHaveNone) {
  const auto seconds = [](const char* vendor, const char* type, const char* system) {
    return usual_watchdog_seconds({.type = type, .vendor = vendor}, system);
  };
  EXPECT_EQ(seconds("NVIDIA", "discrete", "Windows_NT 10.0"), 2);
  const auto on_linux = [](const char* name, const char* driver = "NVIDIA") {
    return usual_watchdog_seconds({.name = name, .type = "discrete", .vendor = "NVIDIA", .driver = driver},
                                  "Linux 6.8");
  };
  for (const char* name : {"NVIDIA GeForce RTX 4090", "NVIDIA RTX A1000", "NVIDIA L40S", ""})
    EXPECT_EQ(on_linux(name), 2) << name;
  for (const char* name : {"NVIDIA H200", "NVIDIA H100 80GB HBM3", "NVIDIA A100-SXM4-40GB"})
    EXPECT_EQ(on_linux(name), 0) << name;
  EXPECT_EQ(on_linux("NVIDIA H100 (NVK GH100)", "NVK"), 2);
  EXPECT_EQ(seconds("Intel", "integrated", "Linux 6.8"), 0.64);
  EXPECT_EQ(seconds("Mesa", "cpu", "Windows_NT 10.0"), 0);
}

}  // namespace
}  // namespace scanbench
