#include "weft/c_api/boundary.h"

#include <cstdio>
#include <exception>
#include <new>
#include <string>

namespace weft::c_api {
namespace {

// Of a fixed size, so that reporting a failure cannot fail.
thread_local char last_error[4096];

weft_status Fail(weft_status code, const char* message) {
  std::snprintf(last_error, sizeof last_error, "%s", message);
  return code;
}

weft_status CodeOf(const absl::Status& failure) {
  switch (failure.code()) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kOutOfRange:
    case absl::StatusCode::kDataLoss:
      return WEFT_INVALID_ARGUMENT;
    case absl::StatusCode::kUnimplemented:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kNotFound:
      return WEFT_UNSUPPORTED;
    case absl::StatusCode::kUnavailable:
      return WEFT_UNAVAILABLE;
    case absl::StatusCode::kResourceExhausted:
      return WEFT_EXHAUSTED;
    default:
      return WEFT_INTERNAL;
  }
}

}  // namespace

weft_status Guarded(absl::FunctionRef<absl::Status()> body) noexcept {
  try {
    const absl::Status status = body();
    if (status.ok()) return WEFT_OK;
    return Fail(CodeOf(status), std::string(status.message()).c_str());
  } catch (const std::bad_alloc&) {
    return Fail(WEFT_EXHAUSTED, "the host is out of memory");
  } catch (const std::exception& error) {
    return Fail(WEFT_INTERNAL, error.what());
  } catch (...) {
    return Fail(WEFT_INTERNAL, "an unknown exception was thrown");
  }
}

}  // namespace weft::c_api

const char* weft_last_error() { return weft::c_api::last_error; }
