#include "weft/tests/machine_code/budget.h"

#include "weft/tests/machine_code/opcodes.h"

namespace weft::machine_code {
namespace {

// Allowances. With them a 128 x 256 x 64 step of 16-bit inputs may take 64
// instructions on wgmma and 300 on mma.sync.
constexpr int kForBlockBarrierLoop = 32;
constexpr int kForPhaseBarrierLoop = 44;
constexpr int kForEachWgmma = 4;  // Its descriptors.
constexpr int kForEachCopy = 8;   // Its addresses and its guard.
constexpr int kForEachBox = 16;

int FragmentLoads(const Spec& spec, Side side) {
  const Shape partition = spec.PartitionShape();
  const bool is_lhs = side == Side::kLhs;
  const int elements = (is_lhs ? partition.m : partition.n) * partition.k;
  const int vector = 16 / spec.ElementBytes();
  switch (spec.blueprint.tile) {
    case TileKind::kWarpgroupMatrix:
      return 0;
    case TileKind::kWarpgroupMatrixFromRegisters:
      return is_lhs ? elements / kWarpgroupThreads / vector : 0;
    default:
      return elements / spec.architecture.warp_size / vector;
  }
}

int CopyInstructions(const Spec& spec, Side side) {
  const int accesses =
      CeilDiv(BytesOfStep(spec, side), AccessBytes(spec, side));
  switch (spec.OperandOf(side).copy) {
    case Copy::kRegisters:
      return accesses * (2 + kForEachCopy);
    case Copy::kAsync:
      return accesses * (1 + kForEachCopy);
    case Copy::kBulk:
      return spec.SplitOf(side).Tasks() * (1 + kForEachBox);
    default:
      const StageLayout stage = spec.StageOf(side);
      return stage.Bytes() / stage.PanelBytes() * (1 + kForEachBox);
  }
}

}  // namespace

int MultiplyAddsOfStep(const Spec& spec) {
  const Shape block = spec.blueprint.block;
  return block.m * block.n * block.k / spec.ConsumerThreads();
}

int BytesOfStep(const Spec& spec, Side side) {
  const Coord extent = spec.StageOf(side).extent;
  return extent.row * extent.col * spec.ElementBytes() / spec.LoadingThreads();
}

int AccessBytes(const Spec& spec, Side side) {
  const Operand& operand = spec.OperandOf(side);
  const int bytes = Max(operand.vector_bytes, spec.ElementBytes());
  return operand.copy == Copy::kAsync
             ? Min(bytes, spec.architecture.async_copy_bytes)
             : bytes;
}

int InstructionBudget(const Spec& spec) {
  const int multiplies =
      MultiplyAddsOfStep(spec) / MultiplyAddsOfInstruction(spec);
  int budget = multiplies * (1 + (spec.IsWarpgroup() ? kForEachWgmma : 0));
  budget += spec.IsSpecialized() || spec.CopiesInBulk() ? kForPhaseBarrierLoop
                                                        : kForBlockBarrierLoop;
  for (const Side side : {Side::kLhs, Side::kRhs}) {
    budget += FragmentLoads(spec, side);
    if (!spec.IsSpecialized()) budget += CopyInstructions(spec, side);
  }
  return budget;
}

}  // namespace weft::machine_code
