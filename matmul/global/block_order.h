// The order in which the blocks of out are visited. Blocks that run at the same
// time should share operand rows, so that those come from L2.

#ifndef WEFT_MATMUL_GLOBAL_BLOCK_ORDER_H_
#define WEFT_MATMUL_GLOBAL_BLOCK_ORDER_H_

#include <cstdint>

#include "weft/matmul/global/divisor.h"
#include "weft/platform/language.h"

namespace weft {

struct Place {
  int64_t batch = 0;
  int64_t row = 0;
  int64_t col = 0;
};

// Visits each batch in bands of rows: down a band's column, then the next.
// Rows and columns count clusters, or blocks where there are none.
class BlockOrder {
 public:
  struct Extent {
    int64_t batches = 1;
    int64_t rows = 1;
    int64_t cols = 1;
  };

  constexpr BlockOrder() = default;

  static constexpr BlockOrder ByRow(Extent extent) {
    return {extent, 1, false};
  }
  static constexpr BlockOrder ByColumn(Extent extent) {
    return {extent, extent.rows, false};
  }
  // Every other band runs backwards, and so starts on columns still in L2.
  static constexpr BlockOrder Snake(Extent extent, int64_t band_rows) {
    return {extent, Min(band_rows, extent.rows), true};
  }

  WEFT_HOST_DEVICE constexpr int64_t size() const { return size_; }

  WEFT_HOST_DEVICE constexpr Place At(int64_t index) const {
    const auto [batch, in_batch] = batch_size_.Divide(index);
    const auto [band, in_band] = band_size_.Divide(in_batch);
    const auto [col, row] = band == last_band_ ? last_rows_.Divide(in_band)
                                               : band_rows_.Divide(in_band);
    return {batch, band * band_rows_.value() + row,
            snake_ && band % 2 != 0 ? cols_ - 1 - col : col};
  }

 private:
  constexpr BlockOrder(Extent extent, int64_t band_rows, bool snake)
      : size_(extent.batches * extent.rows * extent.cols),
        cols_(extent.cols),
        last_band_((extent.rows - 1) / band_rows),
        batch_size_(extent.rows * extent.cols),
        band_size_(band_rows * extent.cols),
        band_rows_(band_rows),
        last_rows_(extent.rows - last_band_ * band_rows),
        snake_(snake) {}

  int64_t size_ = 0;
  int64_t cols_ = 0;
  int64_t last_band_ = 0;
  Divisor batch_size_;
  Divisor band_size_;
  Divisor band_rows_;
  Divisor last_rows_;
  bool snake_ = false;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_BLOCK_ORDER_H_
