// The block scales of one thread's sums, for a PromotedTile. They come straight
// from global memory while the matrix unit works, and so take any strides.

#ifndef WEFT_MATMUL_GLOBAL_STEP_SCALES_H_
#define WEFT_MATMUL_GLOBAL_STEP_SCALES_H_

#include <cstdint>

#include "weft/matmul/global/arguments.h"
#include "weft/matmul/global/block_order.h"
#include "weft/matmul/global/view.h"
#include "weft/platform/language.h"

namespace weft {

// The thread holds kRows rows, and its columns repeat kCols scales: either one
// each, or two, since even and odd ones may be from different halves. Steps go
// in the loaders' order, which is backwards without tensor maps.
template <class Arch, int kRows, int kCols, bool kBackwards>
class StepScales {
 public:
  template <class Sums>
  WEFT_DEVICE void Aim(const ScaleViews& views, Place block, int first_step,
                       int steps, const Sums& sums) {
    const int step = first_step + (kBackwards ? steps - 1 : 0);
    rows_.Aim(views[0], block.batch, step, steps);
    cols_.Aim(views[1], block.batch, step, steps);
    WEFT_UNROLL
    for (int i = 0; i < Sums::kCount; ++i) {
      const Coord held = Sums::HeldPlace(i);
      const Coord at = sums.CoordOf(i);
      if (held.col == 0) {
        rows_.Add(held.row, views[0], block.row + at.row, views[0].rows,
                  views[0].row_stride);
      }
      if (held.row == 0 && held.col < kCols) {
        cols_.Add(held.col, views[1], block.col + at.col, views[1].cols,
                  views[1].col_stride);
      }
    }
    Advance();
  }

  WEFT_DEVICE void Advance() {
    rows_.Fetch();
    cols_.Fetch();
  }
  WEFT_DEVICE float Of(Coord held) const {
    return rows_.values[held.row] * cols_.values[held.col % kCols];
  }

 private:
  // Those of one input. If the main loop has none to apply, they stay 1.
  template <int kCount>
  struct Side {
    WEFT_DEVICE void Aim(const ScaleView& view, int64_t batch, int step,
                         int steps) {
      stride = kBackwards ? -view.step_stride : view.step_stride;
      first = static_cast<const float*>(view.data) +
              view.batch.OffsetOf(batch) + step * view.step_stride;
      left = view.is_by_step ? steps : 0;
    }
    // Padding takes the last one's scale.
    WEFT_DEVICE void Add(int i, const ScaleView& view, int64_t index,
                         int64_t extent, int64_t index_stride) {
      const int64_t own = Unpaired(Min(index, extent - 1), view.half);
      offsets[i] = Opaque(static_cast<int>((own >> view.shift) * index_stride));
      values[i] = 1;
    }
    WEFT_DEVICE void Fetch() {
      if (left-- <= 0) return;
      WEFT_UNROLL
      for (int i = 0; i < kCount; ++i) {
        values[i] = Arch::LoadGlobal(first + offsets[i]);
      }
      first += stride;
    }

    const float* first;  // Of the next step.
    Array<int, kCount> offsets;

    Array<float, kCount> values;

    int64_t stride;
    int left;
  };

  Side<kRows> rows_;
  Side<kCols> cols_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_STEP_SCALES_H_
