// Keeps statuses and exceptions on the C++ side.

#ifndef WEFT_C_API_BOUNDARY_H_
#define WEFT_C_API_BOUNDARY_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "weft/c_api/weft.h"
#include "weft/runtime/status.h"

#define WEFT_REQUIRE_POINTER(pointer) \
  if ((pointer) == nullptr)           \
  return absl::InvalidArgumentError(#pointer " is null")

namespace weft::c_api {

// Runs the body of a C function, and keeps a failure's message for
// weft_last_error.
weft_status Guarded(absl::FunctionRef<absl::Status()> body) noexcept;

}  // namespace weft::c_api

#endif  // WEFT_C_API_BOUNDARY_H_
