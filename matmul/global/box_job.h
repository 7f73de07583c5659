// The job that fills a stage through a tensor map: thread 0 copies one box for
// each panel, and the map's zero fill takes care of every edge.

#ifndef WEFT_MATMUL_GLOBAL_BOX_JOB_H_
#define WEFT_MATMUL_GLOBAL_BOX_JOB_H_

#include <cstdint>

#include "weft/matmul/global/job.h"
#include "weft/matmul/global/view.h"
#include "weft/matmul/global/window.h"
#include "weft/matmul/stage/layout.h"
#include "weft/platform/language.h"

namespace weft {

// The blocks of a cluster that need the same stage. Each copies its share of
// every panel's slices, to all of them.
struct Sharing {
  int share = 0;
  uint16_t blocks = 0;
};

template <class Arch, StageLayout kLayout, int kSharers>
class BoxJob {
 public:
  static constexpr int kStarts = kLayout.Bytes() / kLayout.PanelBytes();
  static constexpr int kLands = 0;

  WEFT_DEVICE BoxJob(MappedView view, BlockRows block, Sharing sharing,
                     int thread)
      : map_(view.map),
        batch_(view.view.batch.MapCoordOf(block.batch)),
        at_{static_cast<int>(block.first_row), block.first_step * kDepth},
        steps_left_(thread == 0 ? block.steps : 0),
        sharing_(sharing),
        read_once_(view.view.is_read_once),
        is_paired_(kMap.major == Major::kK && view.view.half != 0) {}

  template <int kTask>
  WEFT_DEVICE void Start(Destination to) {
    if (steps_left_ <= 0) return;
    constexpr AddressMap kLocal = kMap;
    const int first_slice = sharing_.share * kShareSlices;
    const Box box = BoxAt(0, kTask);
    const SharedAddress panel = to.stage + kTask * kLocal.panel_bytes +
                                first_slice * kLocal.pitch_bytes;
    if constexpr (kSharers == 1) {
      read_once_ ? Arch::template LoadBox</*kEvictFirst=*/true>(panel, map_,
                                                                box, to.barrier)
                 : Arch::LoadBox(panel, map_, box, to.barrier);
    } else {
      Arch::MulticastBox(panel, map_, box, to.barrier, sharing_.blocks);
    }
  }

  WEFT_DEVICE void FillFirst(Destination to) {
    Repeat<kStarts>([&](auto task) WEFT_INLINE { Start<task>(to); });
  }

  WEFT_DEVICE void Prefetch(int steps) const {
    WEFT_ROLLED
    for (int step = 0; read_once_ && step < Min(steps, steps_left_); ++step) {
      Repeat<kStarts>([&](auto panel) WEFT_INLINE {
        Arch::PrefetchBox(map_, BoxAt(step, panel));
      });
    }
  }

  // The whole stage, whichever block sends it.
  WEFT_DEVICE int CountedBytes() const { return steps_left_ > 0 ? kBytes : 0; }

  WEFT_DEVICE void Advance() {
    at_.col += kDepth;
    --steps_left_;
  }

 private:
  static constexpr AddressMap kMap = kLayout.Map();
  static constexpr int kShareSlices = kLayout.Slices() / kSharers;
  static constexpr int kPanelElements = kMap.pitch_bytes / kMap.element_bytes;
  static constexpr int kBytes = kLayout.Bytes();
  static constexpr int kDepth = kLayout.extent.col;

  using Box = Array<int32_t, 5>;

  // This block's share of a panel, so many steps ahead.
  WEFT_DEVICE Box BoxAt(int steps, int panel) const {
    constexpr Major kMajor = kMap.major;
    const Coord from =
        Oriented(kMajor, at_ + Coord{0, steps * kDepth}) +
        Coord{sharing_.share * kShareSlices, panel * kPanelElements};
    return is_paired_
               ? Box{from.col, 0, from.row / 2, batch_[0], batch_[1]}
               : Box{from.col, from.row, batch_[0], batch_[1], batch_[2]};
  }

  const TensorMap& map_;
  Array<int32_t, 3> batch_;
  Coord at_;
  int steps_left_;
  Sharing sharing_;
  bool read_once_;
  bool is_paired_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_BOX_JOB_H_
