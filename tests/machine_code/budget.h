// How long a main loop may be.

#ifndef WEFT_TESTS_MACHINE_CODE_BUDGET_H_
#define WEFT_TESTS_MACHINE_CODE_BUDGET_H_

#include "weft/matmul/global/spec.h"

namespace weft::machine_code {

// What one multiplying thread contributes to one k step.
int MultiplyAddsOfStep(const Spec& spec);

// What one loading thread brings in of an operand in one k step, and the width
// of each of its accesses.
int BytesOfStep(const Spec& spec, Side side);
int AccessBytes(const Spec& spec, Side side);

// The instructions that a k step cannot do without, and an allowance for
// addresses, barriers and the loop itself.
int InstructionBudget(const Spec& spec);

}  // namespace weft::machine_code

#endif  // WEFT_TESTS_MACHINE_CODE_BUDGET_H_
