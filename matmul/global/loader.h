// Both operands' jobs as one list of tasks: every start, then every landing, so
// that a load has as long as possible to arrive.

#ifndef WEFT_MATMUL_GLOBAL_LOADER_H_
#define WEFT_MATMUL_GLOBAL_LOADER_H_

#include "weft/matmul/global/job.h"
#include "weft/matmul/global/ring.h"
#include "weft/platform/language.h"

namespace weft {

template <class LhsJob, class RhsJob>
class Loader {
  // The list is: rhs starts, lhs starts, rhs landings, lhs landings.
  static constexpr int kLhsStarts = RhsJob::kStarts;
  static constexpr int kRhsLands = kLhsStarts + LhsJob::kStarts;
  static constexpr int kLhsLands = kRhsLands + RhsJob::kLands;

 public:
  static constexpr int kTasks = kLhsLands + LhsJob::kLands;
  static constexpr int kStarts = kRhsLands;
  // No task before this one writes to the lhs stage.
  static constexpr int kFirstLhsWrite =
      LhsJob::kLands > 0 ? kLhsLands : kLhsStarts;
  // Whether a task reads global memory into registers.
  template <int kTask>
  static constexpr bool kLoadsRegisters =
      kTask < kLhsStarts ? RhsJob::kLands > 0
                         : kTask < kRhsLands&& LhsJob::kLands > 0;

  WEFT_DEVICE Loader(const LhsJob& lhs, const RhsJob& rhs)
      : lhs_(lhs), rhs_(rhs) {}

  // Runs tasks kFirst up to kLast.
  template <int kFirst, int kLast>
  WEFT_DEVICE void Execute(const Slot& slot) {
    Repeat<kLast - kFirst>([&](auto i)
                               WEFT_INLINE { ExecuteTask<kFirst + i>(slot); });
  }

  // A block's first fill must be FillFirst.
  WEFT_DEVICE void FillFirst(const Slot& slot) {
    rhs_.FillFirst({slot.stages.rhs, slot.full});
    lhs_.FillFirst({slot.stages.lhs, slot.full});
  }
  WEFT_DEVICE void Fill(const Slot& slot) { Execute<0, kTasks>(slot); }

  // Asks L2 for the first steps, where the jobs can.
  WEFT_DEVICE void Prefetch(int steps) const {
    if constexpr (requires { lhs_.Prefetch(steps); }) lhs_.Prefetch(steps);
    if constexpr (requires { rhs_.Prefetch(steps); }) rhs_.Prefetch(steps);
  }

  // Whichever of the two this step needs.
  WEFT_DEVICE void FillStep(const Slot& slot, int step) {
    step == 0 || IsAtEdge(lhs_) || IsAtEdge(rhs_) ? FillFirst(slot)
                                                  : Fill(slot);
  }

  WEFT_DEVICE int CountedBytes() const {
    return CountedBytesOf(lhs_) + CountedBytesOf(rhs_);
  }
  WEFT_DEVICE void Advance() {
    lhs_.Advance();
    rhs_.Advance();
  }

 private:
  template <class Job>
  static WEFT_DEVICE int CountedBytesOf(const Job& job) {
    if constexpr (requires { job.CountedBytes(); }) {
      return job.CountedBytes();
    } else {
      return 0;
    }
  }
  template <class Job>
  static WEFT_DEVICE bool IsAtEdge(const Job& job) {
    if constexpr (requires { job.IsAtEdge(); }) {
      return job.IsAtEdge();
    } else {
      return false;
    }
  }

  template <int kTask>
  WEFT_DEVICE void ExecuteTask(const Slot& slot) {
    const Destination lhs = {slot.stages.lhs, slot.full};
    const Destination rhs = {slot.stages.rhs, slot.full};
    if constexpr (kTask < kLhsStarts) {
      rhs_.template Start<kTask>(rhs);
    } else if constexpr (kTask < kRhsLands) {
      lhs_.template Start<kTask - kLhsStarts>(lhs);
    } else if constexpr (kTask < kLhsLands) {
      rhs_.template Land<kTask - kRhsLands>(rhs);
    } else {
      lhs_.template Land<kTask - kLhsLands>(lhs);
    }
  }

  LhsJob lhs_;
  RhsJob rhs_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_LOADER_H_
