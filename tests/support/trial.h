// Runs a Case on a device and checks all that it did:
//
//   EXPECT_OK(RunCase(device, Dense(DType::kBf16, 130, 70, 200)));

#ifndef WEFT_TESTS_SUPPORT_TRIAL_H_
#define WEFT_TESTS_SUPPORT_TRIAL_H_

#include <cstdint>
#include <random>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "weft/matmul/matmul.h"
#include "weft/runtime/device.h"
#include "weft/tests/support/case.h"
#include "weft/tests/support/guarded_tensor.h"
#include "weft/tests/support/reference.h"

namespace weft::test {

// As the workspace of a call below, has the harness supply just what the plan
// uses of so many bytes: full of NaNs, and at an odd address.
inline Workspace UpTo(int64_t bytes = 64 << 20) { return {nullptr, bytes}; }

// Neither swaps the operands nor splits k.
inline constexpr Tactic kDirect = {false, 1, 1};

// Plans and runs. Only a plan that cannot be made is FailedPrecondition.
absl::StatusOr<Plan> RunPlanned(Device& device, const Problem& problem,
                                const Options& options);

// A case in device memory, for a test that does the launching itself.
class Trial {
 public:
  static absl::StatusOr<Trial> Make(Device& device, const Case& test_case);

  const Problem& problem() const { return problem_; }
  const GuardedTensor& out() const { return out_; }

  // DataLoss if an output is wrong or anything else was written.
  absl::Status Verify(Precision precision = Precision::kFull) const;

 private:
  absl::StatusOr<View> AddInput(Device& device, const Tensor& tensor,
                                std::vector<double>& elements);
  absl::Status AddPacked(Device& device, const Weights& weights,
                         std::mt19937_64& random);
  absl::Status AddFeatures(Device& device, std::mt19937_64& random);
  absl::StatusOr<Scalar> AddScalar(Device& device, double value);

  Case case_;
  Problem problem_;
  Inputs elements_;
  std::vector<GuardedTensor> inputs_;
  GuardedTensor out_;
};

// Makes a trial, calls Matmul and verifies. `options.kernel` forces a kernel,
// and FailedPrecondition means that it declined. An error describes the case.
absl::Status RunCase(Device& device, const Case& test_case,
                     const Options& options = {});

// What Matmul leaves in out, for comparing the bits of two calls.
absl::StatusOr<std::vector<double>> Outputs(Device& device,
                                            const Case& test_case,
                                            const Options& options = {});

}  // namespace weft::test

#endif  // WEFT_TESTS_SUPPORT_TRIAL_H_
