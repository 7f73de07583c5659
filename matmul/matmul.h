// Matrix multiplication:
//
//   absl::Status status =
//       weft::Matmul(device, {.lhs = weft::RowMajor(x, {tokens, hidden}),
//                             .rhs = weft::ColMajor(w, {hidden, features}),
//                             .out = weft::RowMajor(y, {tokens, features})});
//
// A call only queues work: it never allocates, waits or tunes. A bad call names
// the argument at fault and writes nothing. docs/api.md has all the promises.

#ifndef WEFT_MATMUL_MATMUL_H_
#define WEFT_MATMUL_MATMUL_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "weft/matmul/problem.h"
#include "weft/matmul/view.h"
#include "weft/runtime/device.h"

namespace weft {

// Where a problem's operands are. `alpha` and `beta` are for those scalars that
// the problem keeps in device memory.
struct Pointers {
  const void* lhs = nullptr;
  const void* rhs = nullptr;
  void* out = nullptr;
  const void* acc = nullptr;
  const void* bias = nullptr;
  const void* alpha = nullptr;
  const void* beta = nullptr;
};

// A checked problem with its kernel chosen. It is immutable, so many threads
// and streams may share it, and it must not outlive its device.
class Plan {
 public:
  // Runs on the pointers, stream and workspace that it was made with.
  absl::Status Run() const;
  // Runs on other pointers, whose alignment and overlap are checked again.
  absl::Status Run(const Pointers& pointers) const;
  absl::Status Run(const Pointers& pointers, Stream stream,
                   Workspace workspace = {}) const;

  int64_t workspace_bytes() const;

  // Both are "none" for an empty output, which launches nothing.
  const char* kernel_name() const;
  const char* instruction() const;  // wgmma, mma, mfma, wmma or fma.
  // The share of the chip's multiprocessor time that is filled with unpadded
  // work, from 0 to 1. It comes from a model, and is not measured.
  double modelled_busy() const;
  // The choice, and a line on why each other kernel was passed over.
  std::string Explain() const;
};

absl::StatusOr<Plan> MakePlan(Device& device, const Problem& problem,
                              const Options& options = {});

// Plans before there is any memory: a pointer may be null or a small offset,
// and only its alignment counts. Such a plan must be given pointers to run.
absl::StatusOr<Plan> MakePlanWithoutMemory(Device& device,
                                           const Problem& problem,
                                           const Options& options = {});

// MakePlan, then Plan::Run.
absl::Status Matmul(Device& device, const Problem& problem,
                    const Options& options = {});

// The matmul kernels that the device can run, in order of name.
std::vector<std::string> KernelNames(const Device& device);

}  // namespace weft

#endif  // WEFT_MATMUL_MATMUL_H_
