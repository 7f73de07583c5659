// Where the scales of one matrix lie. Weft takes any strides, so these are the
// ones that cuBLASLt prescribes.

#ifndef WEFT_BENCH_INPUT_SCALE_LAYOUT_H_
#define WEFT_BENCH_INPUT_SCALE_LAYOUT_H_

#include <cstdint>

#include "weft/matmul/problem.h"

namespace weft::bench {

// What shares a scale in an 8-bit input.
enum class Scaling : uint8_t {
  kNone,
  kTensor,
  kRow,    // A row of lhs, or a column of rhs.
  kBlock,  // 1x128 of lhs, or 128x128 of rhs.
};

// A line is a row of lhs or a column of rhs.
enum class Side : uint8_t { kLhs, kRhs };

struct ScaleLayout {
  // Each run of scales is padded to this many, which makes 16 bytes.
  static constexpr int kPadding = 4;

  // The lines and the k that share a scale, or Scale::kAll.
  int64_t block_lines = Scale::kAll;
  int64_t block_depth = Scale::kAll;
  int64_t line_blocks = 1;
  int64_t depth_blocks = 1;

  // Scales of single lines follow each other line by line, and others along k.
  int64_t line_stride() const {
    return block_lines == 1 ? 1 : RoundUp(depth_blocks, kPadding);
  }
  int64_t depth_stride() const {
    return block_lines == 1 ? RoundUp(line_blocks, kPadding) : 1;
  }
  int64_t size() const {
    return block_lines == 1 ? depth_blocks * depth_stride()
                            : line_blocks * line_stride();
  }
};

inline ScaleLayout ScaleLayoutOf(Scaling scaling, Side side, int64_t lines,
                                 int64_t k) {
  if (scaling == Scaling::kRow) return {.block_lines = 1, .line_blocks = lines};
  if (scaling != Scaling::kBlock) return {};
  const int64_t block_lines = side == Side::kLhs ? 1 : 128;
  return {block_lines, 128, CeilDiv(lines, block_lines), CeilDiv(k, 128)};
}

}  // namespace weft::bench

#endif  // WEFT_BENCH_INPUT_SCALE_LAYOUT_H_
