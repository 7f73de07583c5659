// Gathers rows, multiplies them, and reduces each row of the product. Neither
// the gathered rows nor the product is ever written to global memory.

#include "gather_max.h"

#include "weft/matmul/global/engine.h"
#include "weft/matmul/global/validate.h"
#include "weft/platform/target.h"

namespace weft {
namespace {

// A window whose row i is row ids[i] of another.
template <class Arch, class Window>
struct Gathered : Window {
  WEFT_DEVICE void MoveTo(Coord origin) {
    Window::MoveTo(origin);
    row += origin.row;
  }
  template <int kCount>
  WEFT_DEVICE auto Read(Coord at) const {
    const int id = Arch::LoadGlobal(ids + row + at.row);
    return Window::template Read<kCount>({id - row, at.col});
  }

  const int* ids;
  int row;  // The one that `at` is measured from.
};

template <class Arch>
struct GatherMax {
  using Params = GatherMaxParams;
  static constexpr int kSide = Params::kRowsPerBlock;
  static constexpr Operand kOperand = {.stage = {.swizzle_bytes = 64}};
  static constexpr Blueprint kBlueprint = {
      .block = {.m = kSide, .n = kSide, .k = 32},
      .tile = TileKind::kWarpMatrix,
      .partitions = {.m = 2, .n = 2},
      .pipeline = Pipeline::kMultiStage,
      .stages = 2,
      .lhs = kOperand,
      .rhs = kOperand,
  };
  using Parts = Engine<Arch, Bf16, kBlueprint>;
  static_assert(Enforce<Validate(Parts::kSpec)>());

  // A block of sums follows the engine's shared memory, with an odd pitch.
  static constexpr int kSumsStart = Parts::kShared.end;
  static constexpr KernelInfo kInfo = {
      .name = "gather_max",
      .threads = Parts::kSpec.Threads(),
      .shared_bytes =
          weft::SharedBytesOf(Parts::kSpec) + kSide * (kSide + 1) * 4};
  static WEFT_DEVICE SharedAddress SumAt(Coord at) {
    return Parts::SharedBase() + kSumsStart +
           (at.row * (kSide + 1) + at.col) * 4;
  }

  static WEFT_DEVICE void Run(const Params& params) {
    using Lhs = typename Parts::template Loading<Side::kLhs>;
    using Rhs = typename Parts::template Loading<Side::kRhs>;
    using Window = PointerWindow<Arch, Bf16, Lhs::kStage, /*kDense=*/true>;
    const int thread = Arch::ThreadIndex();
    const int row = Arch::BlockIndex() * kSide;
    const int steps = CeilDiv(params.table.cols, kBlueprint.block.k);
    const Gathered<Arch, Window> rows = {
        {params.table, {.first_row = row, .steps = steps}}, params.ids, row};

    typename Parts::Ring ring(Parts::SharedBase());
    float best = -__builtin_huge_valf();
    for (int64_t key = 0; key < params.keys.rows; key += kSide) {
      const Window keys(params.keys, {.first_row = key, .steps = steps});
      Loader loader(Lhs::Job(rows, thread), Rhs::Job(keys, thread));
      auto partition = Parts::MakePartition(thread);
      Parts::Pipeline::Run(ring, loader, partition, steps);
      partition.Finish().ForEach(
          [](Coord at, float sum) { Arch::StoreShared(SumAt(at), sum); });

      Arch::SyncBlock();  // Then thread i takes row i.
      const int count = Min<int64_t>(kSide, params.keys.rows - key);
      for (int col = 0; thread < kSide && col < count; ++col) {
        best =
            Max(best, Arch::template LoadShared<float>(SumAt({thread, col})));
      }
      ring.Reopen();
    }
    if (thread < kSide && row + thread < params.table.rows) {
      Arch::StoreGlobal(params.best + row + thread, best);
    }
  }
};

const Export<GatherMax<Target>> kGatherMax;

}  // namespace
}  // namespace weft
