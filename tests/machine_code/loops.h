// Finds loops by following branches, since compilers move parts of a loop far
// from the rest.

#ifndef WEFT_TESTS_MACHINE_CODE_LOOPS_H_
#define WEFT_TESTS_MACHINE_CODE_LOOPS_H_

#include <functional>

#include "weft/tests/machine_code/listing.h"

namespace weft::machine_code {

// How much of something an instruction does. A predicate will serve.
using Measure = std::function<int(const Instruction&)>;

int Total(const Code& code, const Measure& measure);

// Of the loops that do some of `measure` and hold no other loop that does, the
// one that does most; empty if there is none. It has every instruction that a
// pass may run, in the listing's order but starting from the loop's head. Their
// targets still index `code`.
Code BusiestLoop(const Code& code, const Measure& measure);

// The length of the shortest pass through such a loop among those that do most
// of `measure`. It leaves out retries, and paths that only an edge takes.
int SteadyLength(const Code& loop, const Measure& measure);

}  // namespace weft::machine_code

#endif  // WEFT_TESTS_MACHINE_CODE_LOOPS_H_
