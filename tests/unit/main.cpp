#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  setenv("RC_PARAMS", "seed=1 max_success=300", 0);  // The same cases every time, unless the caller asks for others.
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
