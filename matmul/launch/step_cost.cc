#include "weft/matmul/launch/step_cost.h"

namespace weft::launch {
namespace {

constexpr float kBankBytes = 4;
constexpr float kCopiesPerCycle = 16;  // With their address arithmetic.
constexpr float kShiftedCopiesPerCycle = 2;
constexpr float kLoopedCopiesPerCycle = 2;
constexpr float kShareOfScalarPeak = 0.75F;
constexpr float kBoxBytesPerCycle = 64;  // Zeros past the edge included.
constexpr float kBarrierCycles = 30;
// A narrower warpgroup instruction takes just as long.
constexpr float kLeastWarpgroupColumns = 40;
// How many plain stores one that transposes is worth, with its permutes.
constexpr float kTransposingStores = 4;
// To decode a weight, by WeightFormat, and to widen an 8-bit float.
constexpr float kDecodingInstructions[] = {0, 2, 3, 3.6F};
constexpr float kWideningInstructions = 3.5F;

float MultiplyAddsPerCycle(const MultiplyAddRates& rates, const Spec& spec) {
  const DType dtype = spec.input.dtype;
  if (spec.IsWarpgroup()) {
    const float share =
        Min(1.0F, Float(spec.TileShape().n) / kLeastWarpgroupColumns);
    return share * rates.warpgroup_half * 2 / Float(spec.ElementBytes());
  }
  if (spec.blueprint.tile != TileKind::kWarpMatrix) {
    // Narrow inputs are widened first, and a vector's only for one use.
    const bool widens_each =
        spec.blueprint.tile == TileKind::kWarpVector && spec.ElementBytes() < 4;
    return kShareOfScalarPeak / (widens_each ? 2.0F : 1.0F) *
           (dtype == DType::kF64 ? rates.scalar_f64 : rates.scalar_f32);
  }
  if (dtype == DType::kF32) return spec.input.tf32 ? rates.tf32 : rates.f32;
  if (dtype == DType::kF64) return rates.f64;
  if (dtype == DType::kI8) return rates.i8;
  return IsFp8(dtype) && !spec.Widens() ? rates.fp8 : rates.half;
}

// Of one row of a stage.
float RowBytes(const Spec& spec, Side side) {
  if (side == Side::kLhs && spec.Decodes()) {
    return Float(SlabLayout{spec.blueprint.weights}.Bytes(SlabLayout::kDepth)) /
           SlabLayout::kRows;
  }
  return Float(spec.blueprint.block.k) * Float(spec.ElementBytes());
}

// What lanes do beside the matrix units: decode, widen and promote.
float LaneCycles(const Chip& chip, const Spec& spec) {
  const Blueprint& b = spec.blueprint;
  const float lhs_reads = Float(b.block.m * b.partitions.n) * Float(b.block.k);
  const float rhs_reads = Float(b.block.n * b.partitions.m) * Float(b.block.k);
  float instructions =
      kDecodingInstructions[static_cast<int>(b.weights)] * lhs_reads;
  if (spec.Widens()) {
    instructions += kWideningInstructions * (lhs_reads + rhs_reads);
  }
  if (spec.Promotes()) {
    instructions += Float(b.block.m * b.block.n) *
                    (b.promotion == Promotion::kByColumn ? 3.0F : 1.0F);
  }
  return instructions / (kShareOfScalarPeak * chip.multiply_adds.scalar_f32);
}

}  // namespace

// Each partition reads its own rows of both stages from shared memory, and a
// warpgroup reads rhs again for every instruction down. Terms meet twice each.
float MultiplyCycles(const Chip& chip, const Spec& spec) {
  const Shape block = spec.blueprint.block;
  const Shape reader =
      spec.IsWarpgroup() ? spec.TileShape() : spec.PartitionShape();
  const int readers = block.m / reader.m * (block.n / reader.n);
  const float meetings = spec.TakesTerms() ? 2 : 1;
  const auto shared_cycles = [&](Side side, int rows) {
    return Float(rows) * RowBytes(spec, side) /
           (kBankBytes * Float(spec.architecture.shared_banks));
  };
  const auto stored = [&](Side side, int rows) {
    return shared_cycles(side, rows) *
           (spec.OperandOf(side).transposes ? kTransposingStores : 1);
  };
  const float matrix = meetings * Float(block.m) * Float(block.n) *
                       Float(block.k) /
                       MultiplyAddsPerCycle(chip.multiply_adds, spec);
  const float reads = (spec.IsWarpgroup() ? meetings : 1) * Float(readers) *
                      (shared_cycles(Side::kLhs, reader.m) +
                       shared_cycles(Side::kRhs, reader.n));
  const bool meets = !spec.IsSpecialized() && spec.Rings() == 1;
  return Overlapped(Overlapped(matrix, reads), LaneCycles(chip, spec)) +
         kInterference *
             (stored(Side::kLhs, block.m) + stored(Side::kRhs, block.n)) +
         (meets ? kBarrierCycles / Float(spec.blueprint.resident_blocks) : 0);
}

float RowCycles(const Spec& spec, Side side) {
  return RowBytes(spec, side) / (Float(spec.Sharers(side)) * kL2BytesPerCycle);
}

float CopyCycles(const Spec& spec, Side side) {
  const Operand& operand = spec.OperandOf(side);
  const float bytes =
      Float(spec.StageOf(side).extent.row) * RowBytes(spec, side);
  if (operand.copy == Copy::kTensorMap) {
    return bytes / (Float(spec.Sharers(side)) * kBoxBytesPerCycle);
  }
  const float copies =
      bytes / Float(Max(operand.vector_bytes, spec.ElementBytes()));
  if (operand.copy == Copy::kLoop) return copies / kLoopedCopiesPerCycle;
  return copies / (operand.shifts ? kShiftedCopiesPerCycle : kCopiesPerCycle);
}

}  // namespace weft::launch
