#include "weft/tests/machine_code/budget.h"

#include <string_view>

#include "weft/tests/machine_code/opcodes.h"

namespace weft::machine_code {
namespace {

// Allowances. With them a 128 x 256 x 64 step of 16-bit inputs may take 64
// instructions on wgmma and 300 on mma.sync.
constexpr int kForLoadingLoop = 80;  // It steps two windows and the ring.
constexpr int kForConsumerLoop = 44;
constexpr int kForOwnRing = 16;   // A warp's own ring has no uniform addresses.
constexpr int kForEachWgmma = 4;  // Its descriptors.
constexpr int kForEachCopy = 4;   // Its addresses and its guard.
constexpr int kForEachShift = 24;  // A second load, and picking 16 of 32 bytes.
constexpr int kForEachMask = 16;  // AMD guards a shift by saving its lane mask.
constexpr int kForEachBox = 16;
constexpr int kForEachWeight = 4;  // See decoding_rules.h for int4.
constexpr int kForEachWidening = 6;
constexpr int kForScales = 56;

// A thread's loads of `elements`, `run` at a time. Narrow elements that come
// singly have to be packed.
int Loads(const Spec& spec, int elements, int run) {
  const int bytes = Min(16, run * spec.ElementBytes());
  return elements * spec.ElementBytes() / bytes * (bytes < 4 ? 2 : 1);
}

int FragmentInstructions(const Spec& spec, Side side) {
  const bool is_lhs = side == Side::kLhs;
  const Shape partition = spec.PartitionShape();
  const int elements = (is_lhs ? partition.m : partition.n) * partition.k /
                       spec.blueprint.loop.depth_splits;
  const int share = elements / spec.PartitionThreads();
  const int size = spec.ElementBytes();
  const int widens = size < 4 ? 2 : 0;  // To extract and convert an element.
  switch (spec.blueprint.tile) {
    case TileKind::kWarpgroupMatrix:
      return 0;
    case TileKind::kWarpgroupMatrixFromRegisters:
      return is_lhs ? Loads(spec, share, 16) : 0;
    case TileKind::kWarpVector:
      return Loads(spec, share, 16) + widens * share;
    case TileKind::kRegister: {
      // A thread holds four rows of each tile.
      const Shape tile = spec.TileShape();
      const int held = elements / (is_lhs ? tile.m : tile.n) * 4;
      return Loads(spec, held, 4) + widens * held;
    }
    default: {
      const bool along_k = spec.StageOf(side).major == Major::kK;
      const Shape shape = spec.WarpMatrixShape();
      if (shape.n != 8) {
        const int run = spec.blueprint.chain * spec.LaneOperandBytes() / size;
        const bool transposes =
            spec.architecture.has_transposing_load && size == 2;
        // A warp of 32 may hold each element in both its halves.
        return 64 / spec.PartitionThreads() *
               Loads(spec, share,
                     along_k      ? run
                     : transposes ? 4
                                  : 1);
      }
      // mma.sync has ldmatrix, which transposes only 16-bit items.
      // Bytes are then sorted out by a permutation for each register.
      if (!along_k && size == 1) return Loads(spec, share, 16) + share / 4;
      return Loads(spec, share, size == 2 || (along_k && size < 8) ? 16 : 1);
    }
  }
}

// ptxas fills the wait for a slow unit with instructions that do nothing: after
// f64 matrix instructions, and on sm120 after nearly every multiply but f32's.
int IdleSlots(const Spec& spec, int multiplies) {
  const bool is_matrix = spec.blueprint.tile == TileKind::kWarpMatrix;
  const bool is_f64 = spec.ElementBytes() == 8;
  if (std::string_view(spec.architecture.name) != kSm120.name) {
    return is_matrix && is_f64 ? multiplies : 0;
  }
  if (is_f64) return multiplies * (is_matrix ? 56 : 5);
  return is_matrix ? multiplies : multiplies / 64;
}

int CopyInstructions(const Spec& spec, Side side) {
  const int accesses =
      CeilDiv(BytesOfStep(spec, side), AccessBytes(spec, side));
  if (side == Side::kLhs && spec.Decodes()) {
    const int slabs = spec.blueprint.block.m / SlabLayout::kRows;
    return spec.Uses(Copy::kTensorMap)
               ? slabs * (1 + kForEachBox)
               : (accesses + slabs) * (4 + 2 * kForEachCopy);
  }
  switch (spec.OperandOf(side).copy) {
    case Copy::kRegisters:
      if (spec.OperandOf(side).shifts) {
        return accesses *
               (4 + kForEachCopy + kForEachShift +
                (spec.architecture.has_range_loads ? kForEachMask : 0));
      }
      if (spec.OperandOf(side).transposes) {
        // Each 8 bytes take a store, its address, and two or four permutes.
        return accesses * (1 + kForEachCopy) +
               BytesOfStep(spec, side) / kPatchDepthBytes *
                   (2 + 4 / spec.ElementBytes());
      }
      return accesses * (4 + kForEachCopy);  // Zeros, load and store.
    case Copy::kAsync:
      return accesses * (1 + kForEachCopy);
    case Copy::kBulk:
      return spec.SplitOf(side).Tasks() * (1 + kForEachBox);
    default:
      const StageLayout stage = spec.StageOf(side);
      return stage.Bytes() / stage.PanelBytes() * (1 + kForEachBox);
  }
}

// What a thread does to fragments and sums beside multiplying them. AMD has no
// paired arithmetic on bf16, and rounds to it in software.
int LaneInstructions(const Spec& spec) {
  const Shape partition = spec.PartitionShape();
  const int threads = spec.PartitionThreads();
  const bool is_amd = spec.architecture.vendor == Vendor::kAmd;
  const DType wide =
      spec.Widens() ? WidenedTypeOf(spec.input.dtype) : spec.input.dtype;
  const int for_rounding = is_amd && wide == DType::kBf16 ? 12 : 0;
  // A narrow warp with range loads may hold each element in both its halves.
  const int each_row = partition.k * (is_amd ? 64 : threads) / threads;
  int instructions = 0;
  if (spec.Decodes()) {
    instructions +=
        partition.m * each_row * (kForEachWeight + for_rounding) / threads;
  }
  if (spec.Widens()) {
    instructions += (partition.m + partition.n) * each_row *
                    (kForEachWidening + for_rounding) / threads;
  }
  if (spec.Promotes()) {
    const int for_each_sum =
        (spec.input.dtype == DType::kI8 ? 2 : 1) + (is_amd ? 1 : 0) +
        (spec.blueprint.promotion == Promotion::kByColumn ? 3 : 0);
    instructions += partition.m * partition.n / threads * for_each_sum +
                    (spec.ScalesSteps() ? kForScales : 0);
  }
  return instructions;
}

}  // namespace

int MultiplyAddsOfStep(const Spec& spec) {
  const Shape block = spec.blueprint.block;
  return block.m * block.n * block.k * (spec.TakesTerms() ? 2 : 1) /
         spec.ConsumerThreads();
}

int BytesOfStep(const Spec& spec, Side side) {
  const Coord extent = spec.StageOf(side).extent;
  const int bits = side == Side::kLhs && spec.Decodes()
                       ? SlabLayout{spec.blueprint.weights}.CodeBits()
                       : 8 * spec.ElementBytes();
  return extent.row * extent.col * bits / 8 / spec.LoadingThreads();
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
  int budget = spec.IsSpecialized() ? kForConsumerLoop : kForLoadingLoop;
  if (spec.Rings() > 1) budget += kForOwnRing;
  budget += multiplies * (1 + (spec.IsWarpgroup() ? kForEachWgmma : 0));
  budget += IdleSlots(spec, multiplies) + LaneInstructions(spec);
  // A simple pipeline's loop also holds the fill for edges, which is twice as
  // long.
  const bool is_simple = spec.blueprint.pipeline == Pipeline::kSimple;
  const int fills = spec.IsSpecialized() ? 0 : is_simple ? 3 : 1;
  for (const Side side : {Side::kLhs, Side::kRhs}) {
    budget += FragmentInstructions(spec, side);
    budget += fills * CopyInstructions(spec, side);
  }
  return budget;
}

}  // namespace weft::machine_code
