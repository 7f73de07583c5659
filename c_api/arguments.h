// Turns C's structs and enums into those of the C++ API, which is left to check
// shapes, pointers and overlap. `place` is where the device of the call is.

#ifndef WEFT_C_API_ARGUMENTS_H_
#define WEFT_C_API_ARGUMENTS_H_

#include <string>

#include "absl/status/statusor.h"
#include "weft/c_api/weft.h"
#include "weft/matmul/problem.h"

namespace weft::c_api {

absl::StatusOr<Gate> GateOf(int gate);

absl::StatusOr<Scale> ScaleOf(const std::string& name, const weft_scale& scale,
                              DLDevice place);

Options OptionsOf(const weft_options* given);

struct Call {
  Problem problem;
  Options options;
};

absl::StatusOr<Call> CallOf(const weft_problem* problem,
                            const weft_extras* extras,
                            const weft_options* options, DLDevice place);

}  // namespace weft::c_api

#endif  // WEFT_C_API_ARGUMENTS_H_
