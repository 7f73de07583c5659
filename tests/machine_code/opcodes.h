// What SASS and AMD instructions do, as measures to add up over code. The two
// sets of opcodes never clash, so one function knows both.

#ifndef WEFT_TESTS_MACHINE_CODE_OPCODES_H_
#define WEFT_TESTS_MACHINE_CODE_OPCODES_H_

#include <string>

#include "weft/matmul/global/spec.h"
#include "weft/tests/machine_code/listing.h"
#include "weft/tests/machine_code/loops.h"

namespace weft::machine_code {

// 1 for each instruction that `Is(stem)` and `Has(text)`.
Measure Named(const std::string& stem, const std::string& text = "");

// The multiply-adds, per thread, of one instruction of the spec's tile.
int MultiplyAddsOfInstruction(const Spec& spec);

// The multiply-adds per thread, counting only the very instruction that the
// spec's tile and input type call for.
Measure MultiplyAdds(const Spec& spec);

// The bytes per thread that an instruction brings from global memory, to
// registers or straight to shared memory. Each is 0 for any other instruction.
int LoadBytes(const Instruction& instruction);
int AsyncCopyBytes(const Instruction& instruction);

bool UsesLocalMemory(const Instruction& instruction);

}  // namespace weft::machine_code

#endif  // WEFT_TESTS_MACHINE_CODE_OPCODES_H_
