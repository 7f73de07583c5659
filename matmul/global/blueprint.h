// A blueprint names every choice that makes one kernel differ from another.

#ifndef WEFT_MATMUL_GLOBAL_BLUEPRINT_H_
#define WEFT_MATMUL_GLOBAL_BLUEPRINT_H_

#include <cstdint>

#include "weft/matmul/global/work_split.h"
#include "weft/matmul/stage/layout.h"
#include "weft/matmul/stage/partition_plan.h"
#include "weft/matmul/tile/major.h"
#include "weft/platform/architecture.h"

namespace weft {

enum class TileKind : uint8_t {
  kRegister,                      // Each thread multiplies by itself.
  kWarpMatrix,                    // mma.sync, MFMA or WMMA.
  kWarpgroupMatrix,               // wgmma, with both operands in shared memory.
  kWarpgroupMatrixFromRegisters,  // wgmma, with lhs in registers.
  kWarpVector,                    // Lanes split k: for one or a few rows.
};

// How an operand reaches shared memory.
enum class Copy : uint8_t {
  kRegisters,  // A load, then a store.
  kAsync,      // Each thread starts vector copies and waits for them later.
  kBulk,       // One instruction for each run of the work split.
  kTensorMap,  // One thread copies boxes; there is no work to split.
  kLoop,       // A rolled loop over single elements: slow, and little code.
};

inline constexpr int kLoopedInFlight = 4;  // Of each thread's elements.

enum class Pipeline : uint8_t {
  kSimple,       // Load, wait, multiply.
  kMultiStage,   // A ring, refilled between the matrix instructions.
  kOrdered,      // A ring of two for rhs; registers are lhs's second buffer.
  kSpecialized,  // Producer warps fill the ring, and consumer warps multiply.
  kPingPong,     // Two halves of the block take turns to load and to multiply.
};

// Where a ring's next loads go among a step's matrix instructions.
enum class Placement : uint8_t {
  kSpread,  // Evenly.
  kEnd,     // One after each of the last instructions.
  kFinish,  // After them all.
  kAround,  // Loads before them all, and what stores those after.
};

// How a packed 16-bit block leaves. Every other block leaves as with kElement.
enum class Writer : uint8_t { kElement, kVector, kTensorMap };

// The side of a block of scales.
inline constexpr int kScaleBlock = 128;

// Whether each step's sums are added to the totals outside the matrix unit.
enum class Promotion : uint8_t {
  kNone,
  // 8-bit inputs, times block scales: one for each row of lhs, and...
  kByBlock,   // one for a partition's columns.
  kByColumn,  // one for each column.
  kTerms,     // f32 inputs that a pass has split into bf16 terms.
};

struct Grid {
  int m = 1;
  int n = 1;

  WEFT_HOST_DEVICE constexpr int Count() const { return m * n; }
};

struct Operand {
  Major major = Major::kK;
  Copy copy = Copy::kRegisters;
  Split split = Split::kStrided;
  // The width of one access, and so the alignment that the operand must have.
  // With 0 it is read by element, and may have any strides.
  int vector_bytes = 16;
  StageFormat stage;
  // Whether a copy through registers turns Major::kMn into a stage along k.
  bool transposes = false;

  // Whether a copy through registers takes slices that start at any element.
  bool shifts = false;

  friend constexpr bool operator==(const Operand&, const Operand&) = default;
};

struct Blueprint {
  Shape block;  // One block's share of out, and the depth of one step.
  TileKind tile = TileKind::kRegister;
  // The instructions along k in a warp matrix tile, which share their loads.
  int chain = 1;
  Grid partitions;  // Each is one warp's, or one warpgroup's.
  PartitionPlan loop;
  Pipeline pipeline = Pipeline::kSimple;
  int stages = 1;
  Placement placement = Placement::kSpread;
  Operand lhs;
  Operand rhs;
  // So many sets of partitions, each with blocks of out of its own. Two take
  // turns at a specialized pipeline's ring. In any other pipeline a team is one
  // warp, with its own ring.
  int teams = 1;
  Grid cluster;
  // Whether a launch may form clusters of 2, 4 or 8 that split k instead.
  bool splits_in_cluster = false;
  Writer writer = Writer::kElement;
  int resident_blocks = 1;  // Per multiprocessor: it bounds the registers.
  // If set, lhs is packed weights. Only the `copy` of its Operand then counts.
  WeightFormat weights = WeightFormat::kNone;
  Promotion promotion = Promotion::kNone;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_BLUEPRINT_H_
