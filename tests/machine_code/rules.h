// What a kernel's machine code must look like, given its spec. These catch what
// the simulator cannot see: the compiler, and the inline assembly.

#ifndef WEFT_TESTS_MACHINE_CODE_RULES_H_
#define WEFT_TESTS_MACHINE_CODE_RULES_H_

#include <string>
#include <vector>

#include "weft/matmul/global/spec.h"
#include "weft/tests/machine_code/listing.h"

namespace weft::machine_code {

// A kernel under review.
struct Subject {
  Subject(const Function& compiled, const Spec& declared);

  const Function& function;
  const Spec& spec;
  bool is_nvidia;
  Code loop;   // The innermost loop that multiplies most.
  int steps;   // How many whole k steps one pass of it multiplies.
  int length;  // The instructions of a pass that meets no edge and no retry.
};

// Each opens with the name of the broken rule and a colon.
using Findings = std::vector<std::string>;

// The rules for any kernel: no spill, local memory or assembler message.
Findings ReviewResources(const Function& function);

// Those, and the rules for a matmul kernel.
Findings Review(const Subject& subject);

}  // namespace weft::machine_code

#endif  // WEFT_TESTS_MACHINE_CODE_RULES_H_
