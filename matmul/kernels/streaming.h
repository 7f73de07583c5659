// Blueprints in which every warp multiplies, and streams the stages after next
// between its instructions. Fragments load a whole k slice ahead.

#ifndef WEFT_MATMUL_KERNELS_STREAMING_H_
#define WEFT_MATMUL_KERNELS_STREAMING_H_

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/spec.h"
#include "weft/matmul/tile/major.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft {

struct StreamingSize {
  int m = 0;
  int n = 0;
  int depth_bytes = 0;
  Grid partitions;
  int stages = 3;
  int resident_blocks = 1;
  bool reads_ahead = true;
};

// Warps own 64 x 64 sums, or 32 x 64 where those take more registers. The
// comments give the shared memory in 16 bits.
struct StreamingSizes {
  static constexpr StreamingSize kDeep = {128, 256, 128, {2, 4}};    // 144 KiB
  static constexpr StreamingSize kWide = {128, 256, 64, {2, 4}, 4};  // 96 KiB
  static constexpr StreamingSize kSquare = {128, 128, 64, {2, 2}, 3, 2};  // 48
  static constexpr StreamingSize kNarrow = {128, 64, 128, {4, 2}};
  static constexpr StreamingSize kScalar = {128, 128, 64, {4, 2}, 4};
};

constexpr Blueprint Streaming(Majors majors, InputType input,
                              StreamingSize size) {
  const int bytes = BytesOf(input.dtype);
  const int depth = size.depth_bytes / bytes;
  const bool is_scalar = input.dtype == DType::kF32 && !input.tf32;
  // Loads of 16 bytes a lane want a swizzle. What a matrix load cannot move is
  // read by element, 32 bytes from each of four slices, and wants padding.
  const auto operand = [&](Major major, int extent) {
    Operand result = {.major = major, .copy = Copy::kAsync};
    const int slice_bytes = (major == Major::kK ? depth : extent) * bytes;
    if (is_scalar || bytes <= 2 || (bytes == 4 && major == Major::kK)) {
      result.stage.swizzle_bytes = Min(slice_bytes, 128);
    } else {
      result.stage.padding_bytes = 32;
    }
    return result;
  };
  return {
      .block = {.m = size.m, .n = size.n, .k = depth},
      .tile = is_scalar ? TileKind::kRegister : TileKind::kWarpMatrix,
      .partitions = size.partitions,
      .loop = {.buffering = size.reads_ahead ? Buffering::kSliceAhead
                                             : Buffering::kTwoRhs},
      .pipeline = Pipeline::kMultiStage,
      .stages = size.stages,
      .lhs = operand(majors.lhs, size.m),
      .rhs = operand(majors.rhs, size.n),
      .writer = bytes == 2 ? Writer::kVector : Writer::kElement,
      .resident_blocks = size.resident_blocks,
  };
}

}  // namespace weft

#endif  // WEFT_MATMUL_KERNELS_STREAMING_H_
