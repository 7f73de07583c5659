// Memory of the tuner's own, laid out and aligned like a problem's, so that
// timing never touches the caller's.

#ifndef WEFT_MATMUL_LAUNCH_STAND_IN_H_
#define WEFT_MATMUL_LAUNCH_STAND_IN_H_

#include <array>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "weft/matmul/launch/footprint.h"
#include "weft/matmul/problem.h"
#include "weft/runtime/device.h"

namespace weft::launch {

class StandIn {
 public:
  // `problem` has passed CheckProblem, and is not empty. Its pointers
  // give only their alignment.
  static absl::StatusOr<StandIn> Make(Device& device, const Problem& problem);

  // Successive runs take turns among enough copies to miss the L2 cache.
  Pointers ForRun(int run) const;
  int copies() const { return copies_; }

 private:
  struct Operand {
    Buffer buffer;
    int64_t origin = 0;  // Of the first copy.
    int64_t pitch_bytes = 0;
  };

  std::array<Operand, kArguments> operands_;
  int copies_ = 1;
};

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_STAND_IN_H_
