// The tile that a valid spec names.

#ifndef WEFT_MATMUL_GLOBAL_TILE_OF_H_
#define WEFT_MATMUL_GLOBAL_TILE_OF_H_

#include <type_traits>

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/spec.h"
#include "weft/matmul/global/step_scales.h"
#include "weft/matmul/tile/decoding_tiles.h"
#include "weft/matmul/tile/fma_tile.h"
#include "weft/matmul/tile/promoted_tile.h"
#include "weft/matmul/tile/warp_matrix_tile.h"
#include "weft/matmul/tile/warpgroup_tile.h"
#include "weft/platform/language.h"

namespace weft {

template <class Arch, class T, Blueprint kBlueprint>
class TileOf {
  static constexpr Spec kSpec = {Arch::kFacts, kInputTypeOf<T>, kBlueprint};
  static constexpr Majors kMajors = {kSpec.StageOf(Side::kLhs).major,
                                     kSpec.StageOf(Side::kRhs).major};
  static constexpr Shape kShape = kSpec.TileShape();

  using Plain = Choose<kBlueprint.tile, RegisterTile<Arch, T, kMajors>,
                       WarpMatrixTile<Arch, T, kMajors, kBlueprint.chain>,
                       WarpgroupTile<Arch, T, kShape.n, kMajors>,
                       WarpgroupTileFromRegisters<Arch, T, kShape.n, kMajors>,
                       WarpVectorTile<Arch, T>>;

  using Decoding = std::conditional_t<
      kSpec.IsWarpgroup(),
      DecodingWarpgroupTile<Arch, T, kBlueprint.weights,
                            WarpgroupTile<Arch, T, kShape.n, kMajors>>,
      DecodingWarpTile<Arch, T, kBlueprint.weights, Plain>>;

  static constexpr int kHeldRows =
      kSpec.PartitionShape().m / kShape.m * Plain::kSumRows;
  static constexpr int kHeldCols =
      kSpec.PartitionShape().n / kShape.n * Plain::kSums / Plain::kSumRows;
  template <int kCols>
  using Scaled = PromotedTile<
      Plain, kShape.k, SliceBySlice,
      StepScales<Arch, kHeldRows, kCols, !kSpec.Uses(Copy::kTensorMap)>>;

 public:
  using Type = Choose<kBlueprint.promotion,
                      std::conditional_t<kSpec.Decodes(), Decoding, Plain>,
                      Scaled<2>, Scaled<kHeldCols>,
                      PromotedTile<Plain, kShape.k, TermByTerm, Unscaled>>;
  static_assert(Type::kShape == kShape);
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_TILE_OF_H_
