// The cycles that one multiprocessor spends on one step of a kernel, by what
// they are spent on.

#ifndef WEFT_MATMUL_LAUNCH_STEP_COST_H_
#define WEFT_MATMUL_LAUNCH_STEP_COST_H_

#include <cstdint>

#include "weft/matmul/global/spec.h"
#include "weft/matmul/launch/chip.h"

namespace weft::launch {

inline float Float(int64_t value) { return static_cast<float>(value); }

// In the matrix units, shared memory and the arithmetic around them.
float MultiplyCycles(const Chip& chip, const Spec& spec);
// For L2 to send one row of an input.
float RowCycles(const Spec& spec, Side side);
// To issue an input's copies. Padding costs instructions, though no traffic.
float CopyCycles(const Spec& spec, Side side);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_STEP_COST_H_
