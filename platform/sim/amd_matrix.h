// MFMA and WMMA as the hardware defines them: c += a * b on each lane's
// registers, with no knowledge of how kernels arrange their fragments.

#ifndef WEFT_PLATFORM_SIM_AMD_MATRIX_H_
#define WEFT_PLATFORM_SIM_AMD_MATRIX_H_

#include <cstdint>

#include "weft/platform/language.h"
#include "weft/platform/numeric.h"
#include "weft/platform/sim/site.h"

namespace weft::sim::amd {

enum class MatrixUnit : uint8_t { kCdna2, kCdna3, kRdna3, kRdna4 };

// One 16 x 16 x `depth` instruction.
struct MatrixInstruction {
  MatrixUnit unit;
  DType dtype;
  int depth;
  bool tf32 = false;

  int Lanes() const;
  int OperandElements() const;
  int SumElements() const { return 16 * 16 / Lanes(); }

  // The {m, k} of a lane's element of a, which is also the {n, k} of b's.
  Coord OperandAt(int lane, int element) const;
  // The {m, n} of a lane's element of c.
  Coord SumAt(int lane, int element) const;

  // The whole warp calls it, each lane with its own registers.
  void Execute(const void* a, const void* b, void* c, Site site) const;
};

}  // namespace weft::sim::amd

#endif  // WEFT_PLATFORM_SIM_AMD_MATRIX_H_
