// Cases of gates, groups, scales and packed weights, cut to fit one kernel.

#ifndef WEFT_TESTS_SUPPORT_FEATURE_CASES_H_
#define WEFT_TESTS_SUPPORT_FEATURE_CASES_H_

#include <vector>

#include "weft/matmul/global/spec.h"
#include "weft/tests/support/case.h"

namespace weft::test {

struct FeatureCase {
  Case test_case;
  bool is_accepted = true;  // Otherwise the kernel must decline it.
  bool swapped = false;
  bool reorders = false;  // It needs a workspace for that.
};

std::vector<FeatureCase> FeatureCases(const Spec& spec);

}  // namespace weft::test

#endif  // WEFT_TESTS_SUPPORT_FEATURE_CASES_H_
