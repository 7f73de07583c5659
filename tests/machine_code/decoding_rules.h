// What it may cost to turn packed weights into fragments.

#ifndef WEFT_TESTS_MACHINE_CODE_DECODING_RULES_H_
#define WEFT_TESTS_MACHINE_CODE_DECODING_RULES_H_

#include "weft/tests/machine_code/rules.h"

namespace weft::machine_code {

// For each weight: the SASS instructions of the main loop that work on what it
// read from shared memory, but for the matrix instructions.
double DecodingInstructions(const Subject& subject);

// No kernel converts an integer to a float, and on NVIDIA int4 takes at
// most 2.0 instructions a weight, whatever the group.
void ReviewDecoding(const Subject& subject, Findings& findings);

}  // namespace weft::machine_code

#endif  // WEFT_TESTS_MACHINE_CODE_DECODING_RULES_H_
