#include "bench/sweep.h"

#include <gtest/gtest.h>

namespace scanbench {
namespace {

TEST(Sweep, DeepensTheCopyOnlyBeyondTwoGibibytes) {
  Sweep sweep;
  sweep.types = {Type::U64};
  sweep.ops = {Op::Add};
  sweep.modes = {Mode::Inclusive};
  sweep.caches = {Cache::Cold};
  sweep.sizes = {(1 << 28) + 1, 1 << 28};
  const std::vector<Group> groups = expand(sweep);
  EXPECT_EQ(groups.at(0).cases.at(0).choice.preferred, (Params{{"COPY_VECTORS", 2}}));
  EXPECT_EQ(groups.at(1).cases.at(0).choice.preferred, Params{});
}

}  // namespace
}  // namespace scanbench
