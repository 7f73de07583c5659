// Packed weights for a case, with what each of them is worth.

#ifndef WEFT_TESTS_SUPPORT_DRAWN_WEIGHTS_H_
#define WEFT_TESTS_SUPPORT_DRAWN_WEIGHTS_H_

#include <cstdint>
#include <random>
#include <vector>

#include "absl/status/statusor.h"
#include "weft/matmul/weights.h"
#include "weft/tests/support/case.h"

namespace weft::test {

struct DrawnWeights {
  Tensor bytes;                  // Of i8, to be put on the device.
  View view;                     // Without its pointer.
  std::vector<double> elements;  // With the last axis fastest.
};

// A multiple of a quarter if `exact`, so that sums stay so.
double DrawScale(std::mt19937_64& random, bool exact);

absl::StatusOr<DrawnWeights> DrawWeights(const Case& test_case,
                                         const Weights& weights,
                                         std::mt19937_64& random);

}  // namespace weft::test

#endif  // WEFT_TESTS_SUPPORT_DRAWN_WEIGHTS_H_
