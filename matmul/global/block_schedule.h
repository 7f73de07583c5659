// Which blocks of out, and which part of k, fall to this block of a launch.

#ifndef WEFT_MATMUL_GLOBAL_BLOCK_SCHEDULE_H_
#define WEFT_MATMUL_GLOBAL_BLOCK_SCHEDULE_H_

#include <cstdint>

#include "weft/matmul/global/arguments.h"
#include "weft/matmul/global/block_order.h"
#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/chiplet_order.h"
#include "weft/matmul/global/group_walk.h"
#include "weft/matmul/global/scalars.h"
#include "weft/matmul/global/window.h"
#include "weft/platform/language.h"

namespace weft {

struct Assignment {
  // The rows of one input, from `first_row` on, that it multiplies.
  WEFT_DEVICE BlockRows RowsOf(const Arguments& arguments,
                               int64_t first_row) const {
    const bool is_cut = arguments.groups.along == Along::kDepth;
    return {place.batch,
            first_row,
            steps,
            first_step,
            is_cut ? group.begin : 0,
            is_cut ? group.end : INT64_MAX};
  }
  // How much of a block lies within out, and within the group.
  WEFT_DEVICE Coord ExtentOf(const Arguments& arguments, Coord block) const {
    const auto within = [&](Along along, int64_t first, int64_t whole,
                            int most) WEFT_INLINE {
      const int64_t end = arguments.groups.along == along ? group.end : whole;
      return static_cast<int>(Max<int64_t>(0, Min<int64_t>(end - first, most)));
    };
    const PointerView& out = arguments.epilogue.out;
    return {within(Along::kRows, place.row, out.rows, block.row),
            within(Along::kCols, place.col, out.cols, block.col)};
  }

  Place place;  // Of its first element.
  Range group;
  int first_step = 0;
  int steps = 0;
  int round = 0;  // How many this block has had before.
};

template <class Arch, Blueprint kBlueprint>
class BlockSchedule {
 public:
  // Calls `visit(assignment)` for each in turn.
  template <class Visitor>
  static WEFT_DEVICE void ForEach(const Arguments& arguments, Visitor visit) {
    if (!Holds<Arch>(arguments.condition)) return;
    const int64_t depth =
        ValueOf<Arch>(arguments.callers_alpha) == 0 ? 0 : arguments.lhs.cols;
    const int shift = ClusterShift(arguments);
    const auto first = Arch::BlockIndex() / kClusterBlocks >> shift;
    const auto stride = Arch::BlockCount() / kClusterBlocks >> shift;
    GroupWalk<Arch, kPlaceRows, kPlaceCols> walk(arguments.groups);
    int round = 0;
    WEFT_ROLLED
    for (int64_t index = first; index < arguments.order.size();
         index += stride) {
      Assignment own = {.round = round++};
      int64_t own_depth = depth;
      if (arguments.groups.along == Along::kNone) {
        own.place = PlaceAt(arguments.order, index);
      } else {
        if (!walk.Find(index, own.place, own.group)) return;

        if (arguments.groups.along == Along::kDepth) {
          own_depth = Min<int64_t>(depth, own.group.end - own.group.begin);
        }
      }
      own.place.row += InCluster().row * kBlockRows;
      own.place.col += InCluster().col * kBlockCols;
      TakePart(arguments, CeilDiv(own_depth, kBlockDepth), own);
      visit(own);
    }
  }

  // Whether ForEach itself does.
  static WEFT_DEVICE bool ReadsMemory(const Arguments& arguments) {
    return arguments.condition.counter != nullptr ||
           arguments.callers_alpha.pointer != nullptr ||
           arguments.groups.along != Along::kNone;
  }
  static WEFT_DEVICE int ClusterShift(const Arguments& arguments) {
    return kBlueprint.splits_in_cluster ? arguments.depth.cluster_shift : 0;
  }
  // A cluster's blocks are ranked along m first.
  static WEFT_DEVICE Coord InCluster() {
    const int rank = Arch::BlockIndex() % kClusterBlocks;
    return {rank % kClusterRows, rank / kClusterRows};
  }

 private:
  static constexpr int kBlockRows = kBlueprint.block.m;
  static constexpr int kBlockCols = kBlueprint.block.n;
  static constexpr int kBlockDepth = kBlueprint.block.k;
  static constexpr int kClusterRows = kBlueprint.cluster.m;
  static constexpr int kClusterBlocks = kBlueprint.cluster.Count();
  static constexpr int kPlaceRows = kBlockRows * kClusterRows;
  static constexpr int kPlaceCols = kBlockCols * kBlueprint.cluster.n;

  static WEFT_DEVICE Place PlaceAt(const BlockOrder& order, int64_t index) {
    const Place at =
        order.At(GroupedByChiplet<Arch::kFacts.chiplets>(index, order.size()));
    return {at.batch, at.row * kPlaceRows, at.col * kPlaceCols};
  }

  static WEFT_DEVICE void TakePart(const Arguments& arguments, int64_t steps,
                                   Assignment& own) {
    const int shift = ClusterShift(arguments);
    const int64_t part =
        (arguments.depth.batches.Divide(own.place.batch).quotient << shift) +
        (Arch::BlockIndex() & ((1 << shift) - 1));
    const int64_t first = Min(steps, part * arguments.depth.steps);
    own.first_step = static_cast<int>(first);
    own.steps =
        static_cast<int>(Min<int64_t>(steps - first, arguments.depth.steps));
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_BLOCK_SCHEDULE_H_
