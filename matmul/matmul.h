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
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "weft/matmul/launch/footprint.h"
#include "weft/matmul/launch/planner.h"
#include "weft/matmul/launch/request.h"
#include "weft/matmul/launch/sequence.h"
#include "weft/matmul/problem.h"
#include "weft/matmul/view.h"
#include "weft/runtime/device.h"

namespace weft {

// A checked problem with its launches chosen. It is immutable, so many threads
// and streams may share it, and it must not outlive its device.
class Plan {
 public:
  // Runs on the pointers, stream and workspace that it was made with.
  absl::Status Run() const;
  // Runs on other pointers, whose alignment and overlap are checked again.
  // Another workspace must have workspace_bytes(), at any address.
  absl::Status Run(const Pointers& pointers) const;
  absl::Status Run(const Pointers& pointers, Stream stream,
                   Workspace workspace = {}) const;

  // How much of its workspace the plan uses.
  int64_t workspace_bytes() const { return choice().workspace_bytes; }

  // Both are "none" for an empty output, which launches nothing.
  const char* kernel_name() const;
  const char* instruction() const;  // wgmma, mma, mfma, wmma or fma.
  // The share of the chip's multiprocessor time that is filled with unpadded
  // work, from 0 to 1. It comes from a model, and is not measured.
  double modelled_busy() const;
  // The model's time for all its launches, which serves to rank plans.
  double modelled_us() const;
  // With nothing left open. Forcing it and the kernel gives this plan again.
  Tactic tactic() const { return choice().tactic(); }
  // How many inputs are first copied to the workspace.
  int repacks() const {
    return (choice().repacks[0] ? 1 : 0) + (choice().repacks[1] ? 1 : 0);
  }
  // Whether Options::tuning made the choice.
  bool tuned() const { return origin_ == launch::Origin::kTuned; }
  // The choice, and a line on why each other kernel was passed over.
  std::string Explain() const;

  // Only the functions below can make one.
  class Key {
    friend class Plan;
    Key() = default;
  };
  Plan(Key, Device& device, const Problem& problem, const Options& options,
       bool has_memory);

 private:
  friend absl::StatusOr<Plan> MakePlan(Device&, const Problem&, const Options&);
  friend absl::StatusOr<Plan> MakePlanWithoutMemory(Device&, const Problem&,
                                                    const Options&);

  static absl::StatusOr<Plan> Make(Device& device, const Problem& problem,
                                   const Options& options, bool has_memory);
  absl::Status Prepare(const Problem& problem, const Options& options);
  launch::Choice choice() const {
    return sequence_ ? sequence_->choice() : launch::Choice{.cycles = 0};
  }

  absl::Status CheckMemory(const Pointers& pointers, Workspace workspace) const;

  std::optional<launch::Sequence> sequence_;  // None if the problem is empty.
  // Follows one that splits f32, and runs if that could not.
  std::optional<launch::Sequence> fallback_;
  Device* device_;
  Stream stream_;
  Workspace workspace_;
  bool has_memory_;
  bool checks_pointers_;
  launch::Origin origin_ = launch::Origin::kModel;
  launch::Footprint footprint_;
  launch::Request request_;
};

absl::StatusOr<Plan> MakePlan(Device& device, const Problem& problem,
                              const Options& options = {});

// Plans before there is any memory: a pointer may be null or a small offset,
// and only its alignment counts. Such a plan must be given pointers to run.
absl::StatusOr<Plan> MakePlanWithoutMemory(Device& device,
                                           const Problem& problem,
                                           const Options& options = {});

// The size of workspace beyond which the problem's plan gets no better, often
// 0. Any smaller one will do. Pointers count as for MakePlanWithoutMemory.
absl::StatusOr<int64_t> WorkspaceBytesWanted(Device& device,
                                             const Problem& problem,
                                             const Options& options = {});

// MakePlan, then Plan::Run.
absl::Status Matmul(Device& device, const Problem& problem,
                    const Options& options = {});

// The matmul kernels that the device can run, in order of name.
std::vector<std::string> KernelNames(const Device& device);

}  // namespace weft

#endif  // WEFT_MATMUL_MATMUL_H_
