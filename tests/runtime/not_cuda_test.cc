// Takes the place of gpu_test.cc in a build that has no CUDA headers.

#include "gtest/gtest.h"

TEST(Gpu, AgainstAStandIn) { GTEST_SKIP() << "the stand-in is for CUDA alone"; }
