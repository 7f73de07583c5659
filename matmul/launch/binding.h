// Turns a request and its chosen kernel into that kernel's arguments.

#ifndef WEFT_MATMUL_LAUNCH_BINDING_H_
#define WEFT_MATMUL_LAUNCH_BINDING_H_

#include "absl/status/status.h"
#include "weft/matmul/global/arguments.h"
#include "weft/matmul/launch/planner.h"
#include "weft/matmul/launch/request.h"
#include "weft/matmul/problem.h"
#include "weft/runtime/device.h"

namespace weft::launch {

// Sets all that does not depend on where the memory is, in fresh `arguments`.
void BindLayout(const Problem& problem, const Product& product,
                const Choice& choice, MappedArguments& arguments);

// Points `arguments` at checked memory, and encodes the maps of those operands
// that have moved. Fails if an input is less aligned than the kernel needs.
absl::Status BindPointers(Device& device, const Request& request,
                          const Candidate& candidate, const Pointers& pointers,
                          MappedArguments& arguments);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_BINDING_H_
