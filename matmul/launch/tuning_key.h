// The name under which a tuning keeps a request's winner. It is part of the
// file format that docs/planner.md describes, and so must not change.

#ifndef WEFT_MATMUL_LAUNCH_TUNING_KEY_H_
#define WEFT_MATMUL_LAUNCH_TUNING_KEY_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "weft/matmul/launch/request.h"

namespace weft::launch {

class TuningKey {
 public:
  static constexpr int kWords = 8;

  explicit TuningKey(const Request& request)
      : TuningKey(request, request.workspace_bytes > 0) {}
  TuningKey(const Request& request, bool has_workspace);

  std::string_view text() const { return {text_, static_cast<size_t>(size_)}; }

 private:
  void Append(std::string_view word);
  void Append(std::string_view label, int64_t number);
  void AppendFeatures(const Request& request);
  void AppendInput(const Request& request, Role input);

  char text_[448];  // Nothing comes from the heap during a call.
  int size_ = 0;
};

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_TUNING_KEY_H_
