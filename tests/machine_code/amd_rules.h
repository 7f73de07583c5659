// The rules that only AMD's tuned main loops have.

#ifndef WEFT_TESTS_MACHINE_CODE_AMD_RULES_H_
#define WEFT_TESTS_MACHINE_CODE_AMD_RULES_H_

#include "weft/tests/machine_code/rules.h"

namespace weft::machine_code {

// Adds nothing unless the kernel multiplies by MFMA or WMMA and reads both
// operands by range. One whose warps split k waits for memory, and is exempt.
void ReviewAmdLoop(const Subject& subject, Findings& findings);

}  // namespace weft::machine_code

#endif  // WEFT_TESTS_MACHINE_CODE_AMD_RULES_H_
