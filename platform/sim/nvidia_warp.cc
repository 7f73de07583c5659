// The instructions that a whole warp runs on registers: mma.sync, ldmatrix,
// stmatrix and elect. Lane 4g + q holds parts of row g of each 8-row matrix.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "weft/platform/sim/instruction.h"
#include "weft/platform/sim/matrix_unit.h"
#include "weft/platform/sim/nvidia_sm80.h"
#include "weft/platform/sim/nvidia_sm90.h"

namespace weft::sim::execute {
namespace {

constexpr int kLanes = 32;
constexpr int kColumns = 8;
constexpr int kMaxRows = 16;
constexpr int kMaxDepth = 32;

struct MmaOperands {
  const void* lhs;
  const void* rhs;
  void* sums;
};

// A register is a Unit: four bytes of neighbours along k, or one double. A row
// of either operand has four units for each 8 rows of the lhs.
template <class Unit, class Sum, int kRows>
void MultiplyLanes(std::span<Thread> lanes, DType dtype, Summation summation) {
  constexpr int kHalves = kRows / 8;
  constexpr int kRowUnits = 4 * kHalves;
  Unit lhs_units[kRows][kRowUnits];
  Unit rhs_units[kColumns][kRowUnits];
  double sums[kRows][kColumns];
  for (int lane = 0; lane < kLanes; ++lane) {
    const MmaOperands& own = OperandsOf<MmaOperands>(lanes[lane]);
    const int g = lane / 4;
    const int q = lane % 4;
    Unit lhs[kHalves * kHalves];
    Unit rhs[kHalves];
    std::memcpy(lhs, own.lhs, sizeof(lhs));
    std::memcpy(rhs, own.rhs, sizeof(rhs));
    for (int i = 0; i < kHalves * kHalves; ++i) {
      lhs_units[g + 8 * (i % 2)][q + 4 * (i / 2)] = lhs[i];
    }
    for (int i = 0; i < kHalves; ++i) rhs_units[g][q + 4 * i] = rhs[i];
    for (int i = 0; i < 2 * kHalves; ++i) {
      sums[g + 8 * (i / 2)][2 * q + i % 2] = static_cast<Sum*>(own.sums)[i];
    }
  }

  const int depth = sizeof(lhs_units[0]) / BytesOf(dtype);
  const Inputs inputs =
      dtype == DType::kF32 ? Inputs::kTruncatedToTf32 : Inputs::kExact;
  double lhs[kMaxRows * kMaxDepth];
  double rhs[kMaxDepth * kColumns];
  Widen(dtype, inputs, lhs_units, kRows * depth, lhs);
  for (int n = 0; n < kColumns; ++n) {
    Widen(dtype, inputs, rhs_units[n], depth, rhs + n, kColumns);
  }
  MultiplyAccumulate({kRows, kColumns, depth}, summation, lhs, rhs, sums[0]);

  for (int lane = 0; lane < kLanes; ++lane) {
    auto* own = static_cast<Sum*>(OperandsOf<MmaOperands>(lanes[lane]).sums);
    for (int i = 0; i < 2 * kHalves; ++i) {
      own[i] = static_cast<Sum>(
          sums[lane / 4 + 8 * (i / 2)][2 * (lane % 4) + i % 2]);
    }
  }
}

struct MatrixOperands {
  uint32_t row_address;
  std::array<uint16_t, 8> items;  // Two of each matrix.
};
// Lane 8j + r addresses row r of matrix j.
using MatrixRows = std::array<std::array<uint16_t, 8>, kLanes>;

// Calls `visit(item in a register, the same item in memory)` for all of them.
template <class Visitor>
void ForEachItem(std::span<Thread> lanes, MatrixRows& rows, bool transposed,
                 Visitor visit) {
  for (int lane = 0; lane < kLanes; ++lane) {
    auto& items = OperandsOf<MatrixOperands>(lanes[lane]).items;
    const int g = lane / 4;
    for (int i = 0; i < 8; ++i) {
      const int first_row = 8 * (i / 2);
      const int other = 2 * (lane % 4) + i % 2;
      visit(items[i], transposed ? rows[first_row + other][g]
                                 : rows[first_row + g][other]);
    }
  }
}

}  // namespace

void MmaSync(DType dtype, int m, const void* lhs, const void* rhs, void* sums,
             Site site) {
  Thread& thread = Begin("Mma", site);
  MmaOperands own = {lhs, rhs, sums};
  Collective(thread, thread.warp->team, own, [&](std::span<Thread> lanes) {
    ++CountsOf(thread).matrix_instructions;
    if (dtype == DType::kI8) {
      MultiplyLanes<uint32_t, int32_t, 16>(lanes, dtype, Summation::kWrapped);
    } else if (IsFp8(dtype)) {
      MultiplyLanes<uint32_t, float, 16>(lanes, dtype, Summation::kShort);
    } else if (dtype != DType::kF64) {
      MultiplyLanes<uint32_t, float, 16>(lanes, dtype, Summation::kTruncated);
    } else if (m == 16) {
      MultiplyLanes<double, double, 16>(lanes, dtype, Summation::kFusedF64);
    } else {
      MultiplyLanes<double, double, 8>(lanes, dtype, Summation::kFusedF64);
    }
  });
}

Array<uint32_t, 4> LoadMatrices(uint32_t row, bool transposed, Site site) {
  Thread& thread = Begin("LoadMatrices", site);
  MatrixOperands own = {row};
  Collective(thread, thread.warp->team, own, [&](std::span<Thread> lanes) {
    MatrixRows rows;
    for (Thread& lane : lanes) {
      const uint32_t address = OperandsOf<MatrixOperands>(lane).row_address;
      std::memcpy(&rows[lane.place.lane],
                  ReadShared(lane, ActorOf(lane), address, kCellBytes),
                  kCellBytes);
    }
    ForEachItem(lanes, rows, transposed,
                [](uint16_t& held, uint16_t stored) { held = stored; });
  });
  return BitCast<Array<uint32_t, 4>>(own.items);
}

void StoreMatrices(uint32_t row, const Array<uint32_t, 4>& from,
                   bool transposed, Site site) {
  Thread& thread = Begin("StoreMatrices", site);
  MatrixOperands own = {row, BitCast<std::array<uint16_t, 8>>(from)};
  Collective(thread, thread.warp->team, own, [&](std::span<Thread> lanes) {
    MatrixRows rows;
    ForEachItem(lanes, rows, transposed,
                [](uint16_t held, uint16_t& stored) { stored = held; });
    for (Thread& lane : lanes) {
      const uint32_t address = OperandsOf<MatrixOperands>(lane).row_address;
      std::memcpy(WriteShared(lane, ActorOf(lane), address, kCellBytes),
                  &rows[lane.place.lane], kCellBytes);
    }
  });
}

bool ElectLane(Site site) {
  // Hardware does not promise lane 0, so the default seed picks another.
  constexpr int kDefaultLane = 13;
  Thread& thread = Begin("ElectLane", site);
  if (Assemble(thread, thread.warp->team)) Dismiss(thread.warp->team);
  const uint64_t seed = thread.machine->launch().options.seed;
  return thread.place.lane == static_cast<int>((seed + kDefaultLane) % kLanes);
}

}  // namespace weft::sim::execute
