// GoogleTest helpers for absl::Status, which old Abseil does not have.

#ifndef WEFT_TESTS_SUPPORT_STATUS_MATCHERS_H_
#define WEFT_TESTS_SUPPORT_STATUS_MATCHERS_H_

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gtest/gtest.h"
#include "weft/runtime/status.h"

#define EXPECT_OK(...) EXPECT_TRUE(::weft::test::IsOk(__VA_ARGS__))
#define ASSERT_OK(...) ASSERT_TRUE(::weft::test::IsOk(__VA_ARGS__))

#define ASSERT_OK_AND_ASSIGN(target, ...)            \
  auto WEFT_JOIN(result_, __LINE__) = (__VA_ARGS__); \
  ASSERT_OK(WEFT_JOIN(result_, __LINE__).status());  \
  target = *std::move(WEFT_JOIN(result_, __LINE__))

// The status has this absl::StatusCode, and its message holds `text`.
#define EXPECT_ERROR(status, code, text) \
  EXPECT_TRUE(::weft::test::IsError(status, ::absl::StatusCode::code, text))

namespace weft::test {

inline testing::AssertionResult IsOk(const absl::Status& status) {
  if (status.ok()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << status;
}

inline testing::AssertionResult IsError(const absl::Status& status,
                                        absl::StatusCode code,
                                        const std::string& text) {
  if (status.code() == code &&
      std::string(status.message()).find(text) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << status;
}

template <class T>
testing::AssertionResult IsError(const absl::StatusOr<T>& result,
                                 absl::StatusCode code,
                                 const std::string& text) {
  return IsError(result.status(), code, text);
}

}  // namespace weft::test

#endif  // WEFT_TESTS_SUPPORT_STATUS_MATCHERS_H_
