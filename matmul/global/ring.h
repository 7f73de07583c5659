// The slots of shared memory that a pipeline fills and multiplies in turn.

#ifndef WEFT_MATMUL_GLOBAL_RING_H_
#define WEFT_MATMUL_GLOBAL_RING_H_

#include "weft/matmul/global/shared_plan.h"
#include "weft/matmul/stage/partition.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// The barriers exist only where the pipeline or a copy needs them.
struct Slot {
  Stages stages;
  SharedAddress full;
  SharedAddress empty;
};

// A place in the ring, and the parity of the lap that it is on.
template <SharedPlan kPlan>
class RingCursor {
 public:
  static constexpr int kStages = kPlan.stages;

  WEFT_DEVICE explicit RingCursor(SharedAddress base)
      : base_(base), full_(base + kBarriers) {}

  WEFT_DEVICE Slot slot() const {
    return {.stages = {base_ + lhs_,
                       base_ + kRhs + (kLhsPitch == kRhsPitch ? lhs_ : rhs_)},
            .full = full_,
            .empty = full_ + 8};
  }
  WEFT_DEVICE int parity() const { return parity_; }

  // Steps the offsets themselves: given an index to multiply, the compiler
  // keeps a register for every access that the main loop makes.
  WEFT_DEVICE void Advance() {
    const bool wraps = ++index_ == kStages;
    MoveBy(wraps ? 1 - kStages : 1);
    index_ = wraps ? 0 : index_;
    parity_ ^= wraps ? 1 : 0;
  }

  WEFT_DEVICE void Advance(int steps) {
    const int index = (index_ + steps) % kStages;
    parity_ ^= (index_ + steps) / kStages % 2;
    MoveBy(index - index_);
    index_ = index;
  }

  template <class Visitor>
  static WEFT_DEVICE void ForEachSlot(SharedAddress base, Visitor visit) {
    RingCursor cursor(base);
    WEFT_UNROLL
    for (int i = 0; i < kStages; ++i, cursor.Advance()) visit(cursor.slot());
  }

 private:
  static constexpr int kRhs = kPlan.rhs;
  static constexpr int kLhsPitch = kPlan.lhs_pitch;
  static constexpr int kRhsPitch = kPlan.rhs_pitch;
  static constexpr int kBarriers = kPlan.barriers;

  WEFT_DEVICE void MoveBy(int slots) {
    lhs_ += slots * kLhsPitch;
    rhs_ += slots * kRhsPitch;
    full_ = full_ + slots * 16;
  }

  SharedAddress base_;
  // Offsets, since ptxas moves a stepped address out of the uniform registers.
  int lhs_ = 0;
  int rhs_ = 0;
  SharedAddress full_;
  int index_ = 0;
  int parity_ = 0;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_RING_H_
