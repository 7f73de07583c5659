// Draws valid problems: any shape, strides, offsets, types and epilogue.

#ifndef WEFT_TESTS_MATMUL_LAUNCH_RANDOM_CASE_H_
#define WEFT_TESTS_MATMUL_LAUNCH_RANDOM_CASE_H_

#include <cstdint>

#include "weft/tests/support/case.h"

namespace weft::test {

struct RandomCall {
  Case test_case;
  Options options;
};

// The same on every machine for the same seed.
RandomCall DrawCall(uint64_t seed);

}  // namespace weft::test

#endif  // WEFT_TESTS_MATMUL_LAUNCH_RANDOM_CASE_H_
