// How one matrix of packed weights is laid out: its slabs along k, for each 64
// rows in turn, and then its order of k if it has one. Rows and k that only
// fill up a slab decode to zero.

#ifndef WEFT_MATMUL_GLOBAL_PACKING_H_
#define WEFT_MATMUL_GLOBAL_PACKING_H_

#include <cstdint>

#include "weft/matmul/tile/slab_layout.h"
#include "weft/platform/language.h"

namespace weft {

struct Packing {
  static constexpr int64_t kMaxExtent = 1 << 30;

  friend bool operator==(const Packing&, const Packing&) = default;

  WEFT_HOST_DEVICE constexpr int64_t OrderOffsetBytes(int64_t rows) const {
    return CeilDiv(rows, SlabLayout::kRows) * (depth / SlabLayout::kDepth) *
           SlabLayout{format}.Bytes(group);
  }
  // `matrix` is the first byte of one with an order.
  WEFT_HOST_DEVICE const int32_t* OrderOf(const void* matrix,
                                          int64_t rows) const {
    return reinterpret_cast<const int32_t*>(static_cast<const char*>(matrix) +
                                            OrderOffsetBytes(rows));
  }
  constexpr int64_t MatrixBytes(int64_t rows) const {
    return OrderOffsetBytes(rows) + (is_reordered ? 4 * depth : 0);
  }

  // What keeps it from describing a k x n matrix, or null.
  constexpr const char* Flaw(int64_t k, int64_t n) const {
    if (format == WeightFormat::kNone || format > WeightFormat::kMxfp4) {
      return "their format is unknown";
    }
    if (k > kMaxExtent || n > kMaxExtent) return "k and n are limited to 2^30";
    if (group != SlabLayout::kDepth &&
        (format == WeightFormat::kMxfp4 || (group != 32 && group != 64))) {
      return "their format has no record for that group";
    }
    if (is_reordered && format == WeightFormat::kMxfp4) {
      return "mxfp4 cannot be reordered";
    }
    const int64_t least = RoundUp(k, SlabLayout::kDepth);
    if (depth % SlabLayout::kDepth != 0 || depth < least ||
        depth > (is_reordered ? kMaxExtent : least)) {
      return "their depth does not suit k";
    }
    return is_stacked && n % 2 != 0 ? "they are stacked, but n is odd"
                                    : nullptr;
  }

  WeightFormat format = WeightFormat::kNone;
  // The order is an i32 for each packed k: the caller's k that it multiplies,
  // or -1 for none.
  bool is_reordered = false;
  // For Gate::kStacked: packed rows 2i and 2i + 1 are row i of each half.
  bool is_stacked = false;
  int group = 0;  // The k of one record: 32, 64 or 128, and 128 for MXFP4.
  // The packed k, in whole slabs. Only an order can make it longer than the
  // caller's k needs.
  int64_t depth = 0;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_PACKING_H_
