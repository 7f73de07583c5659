// Making and passing on errors.

#ifndef WEFT_RUNTIME_STATUS_H_
#define WEFT_RUNTIME_STATUS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"

#define WEFT_RETURN_IF_ERROR(...)                                      \
  do {                                                                 \
    if (absl::Status weft_outcome = (__VA_ARGS__); !weft_outcome.ok()) \
      return weft_outcome;                                             \
  } while (false)

#define WEFT_JOIN_TOKENS(a, b) a##b
#define WEFT_JOIN(a, b) WEFT_JOIN_TOKENS(a, b)

// Declares or assigns `target` from a StatusOr, or returns its error.
#define WEFT_ASSIGN_OR_RETURN(target, ...)                \
  auto WEFT_JOIN(weft_result_, __LINE__) = (__VA_ARGS__); \
  if (!WEFT_JOIN(weft_result_, __LINE__).ok())            \
    return WEFT_JOIN(weft_result_, __LINE__).status();    \
  target = *std::move(WEFT_JOIN(weft_result_, __LINE__))

namespace weft {

// An InvalidArgument error, kept out of the code that succeeds.
template <class... Args>
[[gnu::cold, gnu::noinline]] absl::Status Invalid(
    const absl::FormatSpec<Args...>& format, const Args&... args) {
  return absl::InvalidArgumentError(absl::StrFormat(format, args...));
}

}  // namespace weft

#endif  // WEFT_RUNTIME_STATUS_H_
