// The arithmetic of matrix instructions, apart from where their operands lie.
// Values travel as doubles, which hold every element and sum exactly.

#ifndef WEFT_PLATFORM_SIM_MATRIX_UNIT_H_
#define WEFT_PLATFORM_SIM_MATRIX_UNIT_H_

#include <cstddef>
#include <cstdint>

#include "weft/platform/architecture.h"
#include "weft/platform/numeric.h"

namespace weft::sim {

// How one instruction adds its products to a sum.
enum class Summation : uint8_t {
  // All at once, and then the result is...
  kTruncated,  // cut towards zero to an f32: NVIDIA's tensor cores.
  kShort,      // cut to 13 fraction bits: NVIDIA's with 8-bit floats.
  kNearest,    // rounded to an f32.
  kFlushed,    // rounded to an f32, and zero if subnormal: gfx90a.
  kWrapped,    // reduced to an i32.
  // One fused multiply-add for each k, in order.
  kFusedF32,
  kFusedF64,
};

// What an instruction does to its inputs.
enum class Inputs : uint8_t {
  kExact,
  kTruncatedToTf32,
  kSubnormalsFlushed,
};

// Reads `count` consecutive elements into every `stride`th double.
void Widen(DType dtype, Inputs inputs, const void* from, int count, double* to,
           ptrdiff_t stride = 1);

// sums += lhs * rhs, all row-major and dense. n is a multiple of 8.
void MultiplyAccumulate(Shape shape, Summation summation, const double* lhs,
                        const double* rhs, double* sums);

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_MATRIX_UNIT_H_
