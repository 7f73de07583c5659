// Small inputs that have shown faults in matmul libraries, each with its right
// result written out, so that it checks the reference too.

#ifndef WEFT_TESTS_SUPPORT_KNOWN_FAULTS_H_
#define WEFT_TESTS_SUPPORT_KNOWN_FAULTS_H_

#include <string>
#include <vector>

#include "weft/platform/architecture.h"
#include "weft/tests/support/case.h"
#include "weft/tests/support/style.h"

namespace weft::test {

struct KnownFault {
  std::string name;
  Case test_case;
  // Milliseconds, a second, a minute or far more of a simulator with large
  // blocks.
  enum Cost { kQuick, kSlow, kVerySlow, kOnlyForGpus } cost = kQuick;
  bool needs_full_precision = false;
};

// In the style's type and layout wherever the fault allows. A fault that needs
// values which the type lacks is left out, and so is one that costs more than
// `limit`, or that docs/api.md says the hardware has.
std::vector<KnownFault> KnownFaults(const Style& style,
                                    const Architecture& architecture,
                                    KnownFault::Cost limit);

}  // namespace weft::test

#endif  // WEFT_TESTS_SUPPORT_KNOWN_FAULTS_H_
