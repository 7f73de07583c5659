// Reads the single values that a launch may keep in device memory.

#ifndef WEFT_MATMUL_GLOBAL_SCALARS_H_
#define WEFT_MATMUL_GLOBAL_SCALARS_H_

#include "weft/matmul/global/arguments.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft {

template <class Arch>
WEFT_DEVICE bool Holds(const Condition& condition) {
  return condition.counter == nullptr ||
         (Arch::LoadGlobal(condition.counter) == 0) == condition.needs_zero;
}

template <class Arch>
WEFT_DEVICE double ValueOf(const ScalarArgument& scalar) {
  if (scalar.pointer == nullptr) return scalar.value;
  return scalar.dtype == DType::kF64
             ? Arch::LoadGlobal(static_cast<const double*>(scalar.pointer))
             : Arch::LoadGlobal(static_cast<const float*>(scalar.pointer));
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_SCALARS_H_
