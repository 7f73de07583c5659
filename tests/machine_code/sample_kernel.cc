// A kernel declared as the catalogue's are, for shared_symbols_test.

#include "weft/matmul/kernels/catalogue.h"

namespace weft {
namespace {

struct Sample {
  static constexpr bool kHopper = Target::kFacts.has_warpgroup_matrix;
  static constexpr Operand kOperand = {
      .copy = kHopper ? Copy::kTensorMap : Copy::kRegisters,
      .stage = {.swizzle_bytes = 128}};
  static constexpr Blueprint kBlueprint = {
      .block = {.m = 64, .n = 64, .k = 64},
      .tile = kHopper ? TileKind::kWarpgroupMatrix : TileKind::kWarpMatrix,
      .partitions = {.m = kHopper ? 1 : 4},
      .pipeline = kHopper ? Pipeline::kSpecialized : Pipeline::kMultiStage,
      .stages = 2,
      .lhs = kOperand,
      .rhs = kOperand,
  };
};

const Catalogued<Bf16, Sample> kSample;

}  // namespace
}  // namespace weft
