// Kernels for //bench:race that the planner would not choose. Each differs from
// a tuned one in one decision, so the race shows what that decision is worth.

#include <initializer_list>

#include "weft/matmul/kernels/catalogue.h"
#include "weft/matmul/kernels/streaming.h"
#include "weft/matmul/kernels/warpgroup.h"

namespace weft {
namespace {

using Change = void (*)(Blueprint&);

template <Split kSplit>
constexpr void SplitBy(Blueprint& b) {
  b.lhs.split = b.rhs.split = kSplit;
}

constexpr void ThroughRegisters(Blueprint& b) {
  b.lhs.copy = b.rhs.copy = Copy::kRegisters;
  b.loop.buffering = Buffering::kTwoRhs;
  b.stages = 2;
}

constexpr void Ordered(Blueprint& b) {
  b.pipeline = Pipeline::kOrdered;
  b.stages = 2;
  b.partitions = {.m = 4, .n = 1};
  b.lhs.split = Split::kOrdered;
  b.loop.buffering = Buffering::kTwoRhs;
}

constexpr void Alone(Blueprint& b) { b.cluster = {}; }

constexpr Family Vary(Blueprint tuned, std::initializer_list<Change> changes) {
  Family family;
  for (const Change change : changes) {
    family.Add(tuned);
    change(family.members[family.size - 1]);
  }
  return family;
}

struct Recipe {
  static constexpr Family For(const Architecture& device, InputType input) {
    if (device.has_warpgroup_matrix) {
      return Vary(Cooperative({}),
                  {

                      Alone,
                      [](Blueprint& b) { b.stages = 3; },
                      [](Blueprint& b) { b.writer = Writer::kVector; },
                      [](Blueprint& b) {
                        b.tile = TileKind::kWarpgroupMatrixFromRegisters;
                      },
                      [](Blueprint& b) {
                        Alone(b);
                        b.pipeline = Pipeline::kMultiStage;
                        b.placement = Placement::kFinish;
                        b.writer = Writer::kVector;
                      },
                  });
    }
    return Vary(
        Streaming({}, input, StreamingSizes::kSquare),
        {
            SplitBy<Split::kCyclic>,
            SplitBy<Split::kTilewise>,
            SplitBy<Split::kMaximizeUnitCount>,
            ThroughRegisters,
            Ordered,
            [](Blueprint& b) { b.pipeline = Pipeline::kSimple, b.stages = 1; },
            [](Blueprint& b) {
              b.pipeline = Pipeline::kSpecialized, b.resident_blocks = 1;
            },
            [](Blueprint& b) { b.loop.buffering = Buffering::kOneRhs; },
            [](Blueprint& b) { b.loop.buffering = Buffering::kTwoRhs; },
            [](Blueprint& b) { b.placement = Placement::kEnd; },
            [](Blueprint& b) {
              b.lhs.stage = b.rhs.stage = {.padding_bytes = 16};
            },
        });
  }
};

const CataloguedFamily<WEFT_INPUT, Recipe> kKernels;

}  // namespace
}  // namespace weft
