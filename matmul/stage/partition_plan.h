// The choices of the partition loop.

#ifndef WEFT_MATMUL_STAGE_PARTITION_PLAN_H_
#define WEFT_MATMUL_STAGE_PARTITION_PLAN_H_

#include <cstdint>

namespace weft {

// Which fragments a partition holds in registers.
enum class Buffering : uint8_t {
  kOneRhs,      // One k slice of lhs, and one rhs fragment.
  kTwoRhs,      // The same, with the next rhs fragment loaded early.
  kSliceAhead,  // Two whole k slices: one loads while the other multiplies.
};

// The order in which a partition visits its tiles.
enum class Scheduler : uint8_t {
  kPlain,
  kRotated,  // Each starts at another row and k slice, to stagger bank access.
};

struct PartitionPlan {
  Buffering buffering = Buffering::kOneRhs;
  Scheduler scheduler = Scheduler::kPlain;
  // So many partitions share each one's sums, with a part of every stage's k.
  int depth_splits = 1;
};

}  // namespace weft

#endif  // WEFT_MATMUL_STAGE_PARTITION_PLAN_H_
