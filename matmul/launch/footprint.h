// The memory that a problem touches, kept so that new pointers are quick to
// check.

#ifndef WEFT_MATMUL_LAUNCH_FOOTPRINT_H_
#define WEFT_MATMUL_LAUNCH_FOOTPRINT_H_

#include <array>
#include <cstdint>

#include "absl/status/status.h"
#include "weft/matmul/launch/region.h"
#include "weft/matmul/problem.h"
#include "weft/runtime/device.h"

namespace weft::launch {

// The members of Pointers, in order.
enum class Argument : uint8_t {
  kLhs,
  kRhs,
  kOut,
  kAcc,
  kBias,
  kAlpha,
  kBeta,
  kLhsScale,
  kRhsScale,
  kOffsets,
  kCount
};
inline constexpr int kArguments = static_cast<int>(Argument::kCount);

class Footprint {
 public:
  // `problem` has passed CheckProblem.
  explicit Footprint(const Problem& problem);

  // By Argument. Each view still has the problem's own pointer.
  const std::array<Region, kArguments>& regions() const { return regions_; }

  // Each pointer must be aligned to its element. Here and below, the pointer of
  // an operand that is never read may be anything.
  absl::Status CheckAlignment(const Pointers& pointers) const;

  // As above. Also none may be null, and neither out nor the workspace may
  // overlap anything else, except for an acc that is exactly out.
  absl::Status Check(const Pointers& pointers, Workspace workspace) const;

  absl::Status CheckReachable(Device& device, const Pointers& pointers,
                              Workspace workspace) const;

 private:
  absl::Status CheckWorkspace(const Pointers& pointers,
                              Workspace workspace) const;

  std::array<Region, kArguments> regions_;
  bool acc_is_laid_out_as_out_ = false;
  bool rhs_is_packed_ = false;
};

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_FOOTPRINT_H_
