#include "plan/script.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <random>

#include "base/error.h"
#include "kernel/sources.h"
#include "plan/plan_sizes.h"
#include "problem/failure.h"
#include "shader/arguments.h"
#include "shader/standalone.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

Limits small_gpu() { return {std::uint64_t{4} << 30, std::uint64_t{1} << 30, 65535, 1024, 32768}; }

PlanAt plans_from(const std::string& source) {
  return [=](std::uint64_t n) { return run_script({"plan.lua", source, {}, 32}, {.n = n}, small_gpu()); };
}

TEST(PlanSizes, SurroundEveryNewLevelOfARecursion) {
  const PlanAt plan_at = plans_from(R"(
    local count = n
    repeat
      count = ceil_div(count, 100)
      dispatch { "level.comp", groups = count }
    until count == 1)");
  EXPECT_EQ(infer_tile(plan_at, 1 << 20), 100);
  EXPECT_EQ(sizes_around_changes(plan_at, 1'500'000),
            (std::set<std::uint64_t>{100, 101, 200, 201, 10'000, 10'001, 20'000, 20'001, 1'000'000, 1'000'001}));
}

TEST(PlanSizes, FindWhereACountStopsGrowingAndWhereThePlanDeclines) {
  const PlanAt capped = plans_from(R"(dispatch { "a.comp", groups = math.min(ceil_div(n, 10), 77) })");
  EXPECT_EQ(infer_tile(capped, 1 << 20), 0);
  EXPECT_EQ(sizes_around_changes(capped, 1 << 20), (std::set<std::uint64_t>{10, 11, 20, 21, 760, 761}));

  const PlanAt bounded = plans_from(R"(if n > 12345 then unsupported() end dispatch { "a.comp", groups = 1 })");
  EXPECT_EQ(sizes_around_changes(bounded, 1 << 20), (std::set<std::uint64_t>{12'345, 12'346}));
}

TEST(PlanSizes, AreNotSoughtPastAFault) {
  int runs = 0;
  const PlanAt broken = plans_from("error('here')");
  EXPECT_TRUE(sizes_around_changes([&](std::uint64_t n) { return ++runs, broken(n); }, 1 << 30).empty());
  EXPECT_LE(runs, 3);
}

// Cuts, repeats or changes a stretch, or puts a value of another kind in the place of a word.
std::string mutated(std::string text, const Names& values, std::mt19937& random) {
  constexpr const char* kWord = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.\"";
  const std::size_t at = random() % text.size();
  switch (random() % 8) {
    case 0:
      return text.replace(at, 1, 1, static_cast<char>(random()));
    case 1:
      return text.erase(at, random() % 20) + ' ';
    case 2:
      return text.insert(text.rfind('\n', at) + 1, text.substr(text.rfind('\n', random() % text.size()) + 1));
    default:
      const std::size_t start = text.find_last_not_of(kWord, at) + 1;
      return text.replace(start, text.find_first_not_of(kWord, start) - start, values[random() % values.size()]);
  }
}

// Whatever a plan says, no step may reach outside its buffers.
class PlanChecker {
 public:
  void check(const Kernel& kernel, const Script& script, const Problem& problem) {
    const Plan plan = run_script(script, problem, small_gpu());
    const AddressOf inside = [&](const Region& region) {
      const std::uint64_t bytes = region.buffers == Buffers::Kept      ? plan.kept.at(region.index).bytes
                                  : region.buffers == Buffers::Scratch ? plan.scratch.at(region.index).bytes
                                                                       : problem.n * info(problem.type).bytes;
      EXPECT_TRUE(region.offset <= bytes && region.bytes <= bytes - region.offset) << script.source;
      return region.offset;
    };
    for (const auto* steps : {&plan.before, &plan.steps, &plan.after}) {
      for (const Step& step : *steps) {
        if (const auto* fill = std::get_if<Fill>(&step.action)) inside(fill->target);
        if (const auto* copy = std::get_if<Copy>(&step.action)) inside(copy->source), inside(copy->target);
        const auto* dispatch = std::get_if<Dispatch>(&step.action);
        if (dispatch == nullptr) continue;
        inside(dispatch->indirect);
        const Needs& needs = needs_of(kernel, dispatch->shader, script.params);
        for (const auto& descriptor : match_arguments(step, needs, small_gpu(), inside).descriptors)
          inside(descriptor.region);
      }
    }
  }

 private:
  const Needs& needs_of(const Kernel& kernel, const Shader& shader, const Params& params) {
    if (!needs_.contains(shader)) needs_[shader] = read_standalone(places_of(kernel), shader, params).needs;
    return needs_[shader];
  }

  std::map<Shader, Needs> needs_;
};

// --gtest_repeat makes a longer run of it, with other damage each time.
TEST(Plans, AndManifestsAreRefusedOrSoundHoweverTheyAreDamaged) {
  static std::mt19937 random(1);
  const Names lua{"nil",
                  "0",
                  "-1",
                  "1.5",
                  "0/0",
                  "1e400",
                  "1 << 31",
                  "1 << 62",
                  "math.maxinteger",
                  "true",
                  "\"\"",
                  "{}",
                  "{ {} }",
                  "{ n, x = n }",
                  "{ 1, 2, 3 }",
                  "n",
                  "n // 2",
                  "input",
                  "output",
                  "params",
                  "dispatch",
                  "buffer(0)",
                  "buffer(n, { keep = true })",
                  "part(input, 4)",
                  "part(output, 0, n)",
                  "pad(n + 7)",
                  "in_place()",
                  "result_in(buffer(n * 4))",
                  "fill(output, n)",
                  "copy(input, output)",
                  "unsupported()",
                  "error({})",
                  "('x'):format(n)",
                  "while true do end",
                  "(function() local t = {} t[1] = t return t end)()"};
  const Names json{"null",       "[]",
                   "{}",         "0",
                   "1",          "2",
                   "3",          "-1",
                   "1e400",      "\"\"",
                   "true",       "[[0]]",
                   "\"plan\"",   "\"schedule\"",
                   "\"affine\"", "\"f64\"",
                   "\"u32x16\"", "\"reduce\"",
                   "\".\"",      "\"kernel.json\"",
                   "2147483647"};
  const fs::path copy = fs::temp_directory_path() / fmt::format("scanbench-plans-{}", std::random_device()());
  int sound = 0;
  int refused = 0;
  for (const char* example : {"three-pass", "in-place", "hillis-steele", "wave-hlsl", "slang"}) {
    fs::copy(fs::path(FIXTURES) / "../../examples" / example, copy);
    const std::string manifest = read_source(copy / kManifestName);
    const std::string plan = read_source(copy / "plan.lua");
    PlanChecker checker;
    for (int i = 0; i < 100; ++i) {
      const std::string manifest_text = i % 3 == 0 ? mutated(manifest, json, random) : manifest;
      std::string plan_text = plan;
      for (int changes = i % 3; changes > 0; --changes) plan_text = mutated(plan_text, lua, random);
      std::ofstream(copy / kManifestName, std::ios::binary) << manifest_text;
      std::ofstream(copy / "plan.lua", std::ios::binary) << plan_text;
      try {
        const Kernel kernel = load_kernel(copy);
        source_hash(kernel);
        const Problem problem{kernel.types.at(0), kernel.ops.at(0), kernel.modes.at(0),
                              1 + (random() >> (8 + random() % 24))};
        if (!goes_with(problem.type, problem.op)) continue;
        checker.check(kernel,
                      {kernel.planned()->plan, read_source(copy / kernel.planned()->plan),
                       combinations(kernel.parameters, 1).at(0), 32},
                      problem);
        ++sound;
      } catch (const Error&) {
        ++refused;
      } catch (const Failure&) {
        ++refused;
      } catch (const std::exception& error) {
        ADD_FAILURE() << error.what() << '\n' << manifest_text << plan_text;
      }
    }
    fs::remove_all(copy);
  }
  EXPECT_GT(sound, 25);
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace scanbench
