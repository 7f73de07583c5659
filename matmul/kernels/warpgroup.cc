// The kernel for large 16-bit products on wgmma and tensor maps. One producer
// keeps four stages coming, and two consumers multiply 64 x 256 each. The two
// blocks of a cluster need the same rhs, so each loads half of it for both.

#include "weft/matmul/kernels/catalogue.h"

namespace weft {
namespace {

constexpr Operand Boxes(Major major) {
  return {.major = major,
          .copy = Copy::kTensorMap,
          .stage = {.swizzle_bytes = 128}};
}

template <Major kLhs, Major kRhs>
struct Cooperative {
  static constexpr Blueprint kBlueprint = {
      .block = {.m = 128, .n = 256, .k = 64},
      .tile = TileKind::kWarpgroupMatrix,
      .partitions = {.m = 2, .n = 1},
      .pipeline = Pipeline::kSpecialized,
      .stages = 4,
      .lhs = Boxes(kLhs),
      .rhs = Boxes(kRhs),
      .cluster = {.m = 2, .n = 1},
      .writer = Writer::kTensorMap,
  };
};

const CataloguedInEveryLayout<WEFT_INPUT, Cooperative> kCooperative;

}  // namespace
}  // namespace weft
