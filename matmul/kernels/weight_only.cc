// Kernels for packed weights. The weights are always lhs, since only that
// operand of wgmma can pass through registers, so tokens lie along n.

#include <initializer_list>

#include "weft/matmul/kernels/along_depth.h"
#include "weft/matmul/kernels/catalogue.h"
#include "weft/matmul/kernels/warpgroup.h"

namespace weft {
namespace {

constexpr Spec Decoding(Spec spec, int rows, int tokens, Grid partitions) {
  spec.blueprint.block = {.m = rows, .n = tokens, .k = SlabLayout::kDepth};
  spec.blueprint.partitions = partitions;
  return spec;
}

constexpr Blueprint OnWarpgroups(Spec spec, bool splits) {
  Blueprint& blueprint = spec.blueprint;
  blueprint.tile = TileKind::kWarpgroupMatrixFromRegisters;
  blueprint.pipeline = Pipeline::kSpecialized;
  blueprint.lhs = {.copy = Copy::kTensorMap};
  blueprint.rhs = SwizzledBoxes(Major::kK);
  blueprint.splits_in_cluster = splits;
  const int tokens = blueprint.block.n;
  if (tokens <= 32) blueprint.resident_blocks = 2;
  if (tokens >= 64) {
    blueprint.writer = splits ? Writer::kVector : Writer::kTensorMap;
  }
  // A ninth warp would leave these too few registers.
  if (splits && (tokens == 32 || tokens == 128)) {
    blueprint.pipeline = Pipeline::kMultiStage;
    blueprint.placement = Placement::kFinish;
  }
  return WithStagesThatFit(spec, 8);
}

// Decode streams the weights once, with k split in a cluster. Prefill has
// blocks as tall as leaves room for three stages.
constexpr void AddForWarpgroups(Family& family, const Spec& spec) {
  const WeightFormat format = spec.blueprint.weights;
  for (const int tokens : {16, 32, 64, 128}) {
    if (format != WeightFormat::kInt4 && tokens != 16 && tokens != 64) continue;
    family.Add(
        OnWarpgroups(Decoding(spec, 128, tokens, {2, 1}), /*splits=*/true));
  }
  family.Add(OnWarpgroups(format == WeightFormat::kInt8
                              ? Decoding(spec, 192, 128, {3, 1})
                              : Decoding(spec, 256, 128, {2, 1}),
                          /*splits=*/false));
}

constexpr void AddForWarps(Family& family, const Spec& spec) {
  Spec decode = Decoding(spec, 64, 16, {4, 1});
  decode.blueprint.resident_blocks = 2;
  family.Add(AlongDepth(decode, 6));
  const int rows = spec.blueprint.weights == WeightFormat::kInt8 ? 64 : 128;
  Spec prefill = Decoding(spec, rows, 64, {4, 1});
  if (spec.architecture.shared_bytes >= 99 * 1024) {
    prefill = Decoding(spec, rows, 128, {4, 2});
  }
  if (IsShortOfRegisters(spec.architecture)) {
    prefill = Decoding(spec, 64, 64, {4, 2});
  }
  family.Add(AlongDepth(prefill, 3));
}

struct Recipe {
  static constexpr Family For(const Architecture& device, InputType input) {
    Family family;
    for (const WeightFormat format :
         {WeightFormat::kInt4, WeightFormat::kInt8, WeightFormat::kMxfp4}) {
      const Spec spec = {device, input, {.weights = format}};
      device.has_warpgroup_matrix ? AddForWarpgroups(family, spec)
                                  : AddForWarps(family, spec);
      family.Add(LastResort(Decoding(spec, 64, 16, {4, 1})));
    }
    return family;
  }
};

const CataloguedFamily<WEFT_INPUT, Recipe> kKernels;

}  // namespace
}  // namespace weft
