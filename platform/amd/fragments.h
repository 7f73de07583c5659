// Which lane holds which element of an MFMA or WMMA operand. These are facts,
// not instructions, so simulated kernels use them too.
//
// The hardware gives a lane sums from one column. Weft passes rhs as the
// instruction's A and lhs as its B, which transposes the result, so that a lane
// holds neighbours in one row and can store them as a vector.

#ifndef WEFT_PLATFORM_AMD_FRAGMENTS_H_
#define WEFT_PLATFORM_AMD_FRAGMENTS_H_

#include <type_traits>

#include "weft/platform/architecture.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft::amd {

// A 16 x 16 x kDepth product of T by kLanes lanes, which form groups of 16.
// Both operands are indexed (m or n, k). Each group holds its own kRun of k, or
// all of k if kRun is kDepth.
//
// With kDealt, the hardware deals the rows of its result to the groups in turn.
// Feeding it the rhs in the opposite order makes a lane's sums neighbours
// again.
template <class T, int kLanes, int kDepth, int kRun, bool kDealt>
struct Fragments {
  static constexpr Shape kShape = {16, 16, kDepth};

  // Consecutive elements of a lane that are neighbours along k, and along n.
  static constexpr int kOperandRun = kRun;
  static constexpr int kSumRun = 16 * 16 / kLanes;

  using Lhs = Array<T, kOperandRun>;
  using Rhs = Array<T, kOperandRun>;
  using Sums = Array<SumOf<T>, kSumRun>;

  static WEFT_HOST_DEVICE constexpr Coord LhsCoord(int lane, int i) {
    return {lane % 16, lane / 16 * kRun % kDepth + i};
  }
  static WEFT_HOST_DEVICE constexpr Coord RhsCoord(int lane, int i) {
    constexpr int kGroups = kLanes / 16;
    const Coord at = LhsCoord(lane, i);
    return {kDealt ? at.row % kGroups * kSumRun + at.row / kGroups : at.row,
            at.col};
  }
  static WEFT_HOST_DEVICE constexpr Coord SumCoord(int lane, int i) {
    return {lane % 16, lane / 16 * kSumRun + i};
  }
};

// The k of an architecture's instruction for T, or 0 if it has none.
template <class T>
constexpr int DepthOf(const WarpMatrixShapes& shapes) {
  return shapes.For(kDTypeOf<T>, std::is_same_v<T, Tf32>).k;
}

template <class T, int kDepth>
struct MfmaFragments : Fragments<T, 64, kDepth, kDepth / 4, false> {};

// These sums are dealt too. Reordering the rhs would cost bank conflicts in the
// main loop, and at 8 bytes each they are stored well enough alone.
template <int kDepth>
struct MfmaFragments<double, kDepth>
    : Fragments<double, 64, kDepth, kDepth / 4, false> {
  static constexpr int kSumRun = 1;

  static WEFT_HOST_DEVICE constexpr Coord SumCoord(int lane, int i) {
    return {lane % 16, lane / 16 + 4 * i};
  }
};

// Both halves of the warp hold the same operands.
template <class T>
using Rdna3Fragments = Fragments<T, 32, 16, 16, true>;

// The hardware numbers a 16-bit lane's k as two runs of four. One run of eight
// in both operands pairs the same elements, and loads in one access.
template <class T>
using Rdna4Fragments = Fragments<T, 32, 16, 8, false>;

}  // namespace weft::amd

#endif  // WEFT_PLATFORM_AMD_FRAGMENTS_H_
