#include "backend/vulkan/executor.h"

#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "backend/vulkan/api/instance.h"
#include "backend/vulkan/api/ticks.h"
#include "kernel/catalog.h"

namespace scanbench {
namespace {

// Notes the commands that reach the driver, a letter each: fill, dispatch, barrier and timestamp.
template <auto& Command, char Letter, typename = std::remove_reference_t<decltype(Command)>>
class Watch;

std::string& commands_seen() {
  static std::string letters;
  return letters;
}

template <auto& Command, char Letter, typename... Args>
class Watch<Command, Letter, void (*)(Args...)> {
 public:
  Watch() { real_ = std::exchange(Command, note); }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() { Command = real_; }

 private:
  static void note(Args... args) {
    commands_seen() += Letter;
    real_(args...);
  }
  static inline void (*real_)(Args...) = nullptr;
};

class OnTheCpu : public testing::Test {
 protected:
  std::string commands_of(const char* kernel, std::uint64_t n, std::uint32_t warm_ups, bool scans = true) {
    const Problem problem{Type::U32, Op::Add, Mode::Inclusive, n};
    const VulkanProgram program(device_, compile_variant(built_in_kernel(kernel), problem, {}, device_.limits()));
    SharedBuffers shared(harness_, problem, device_.limits(), Cache::Warm);
    const auto runner = make_executor(shared, program, problem, device_.limits());
    const Watch<vkCmdFillBuffer, 'f'> fills;
    const Watch<vkCmdDispatch, 'd'> dispatches;
    const Watch<vkCmdPipelineBarrier, '|'> barriers;
    const Watch<vkCmdWriteTimestamp, 't'> stamps;
    commands_seen().clear();
    if (scans) {
      runner->run(warm_ups, Cache::Warm);
    } else {
      EXPECT_TRUE(runner->time_nothing(Cache::Warm));
    }
    return commands_seen();
  }

  Instance instance_{false};
  Device device_{instance_.devices()[choose_device(instance_.descriptions(), "cpu")]};
  Harness harness_{device_, device_.limits(), 1 << 20};
};

TEST_F(OnTheCpu, TheTimeHoldsThePassesWithABarrierBetweenEachTwoAndNothingElse) {
  EXPECT_EQ(split(commands_of("blelloch", 5000, 0), 't').at(1), "|d|d|d");
  EXPECT_EQ(split(commands_of("brent-kung", 5000, 0), 't').at(1), "|f|d");
}

TEST_F(OnTheCpu, EveryScanOfASubmissionHasItsOutputPoisonedFirst) {
  const Names stretches = split(commands_of("copy", 5000, 2), 't');
  ASSERT_EQ(stretches.size(), 7);
  for (const int untimed : {0, 2, 4}) EXPECT_TRUE(stretches[untimed].ends_with("d|")) << stretches[untimed];
}

TEST_F(OnTheCpu, AnEmptyIntervalHoldsOnlyTheBarrierThatEveryTimeDoes) {
  EXPECT_EQ(split(commands_of("blelloch", 5000, 0, false), 't').at(3), "|");
}

TEST(Timestamps, AreNotBelievedIfTheCounterMayHaveLapped) {
  EXPECT_FALSE(may_have_lapped(255, 8, 1));
  EXPECT_TRUE(may_have_lapped(256, 8, 1));
  EXPECT_FALSE(may_have_lapped(120e9, 36, 52.0833));
  EXPECT_FALSE(may_have_lapped(1e18, 64, 1));
}

}  // namespace
}  // namespace scanbench
