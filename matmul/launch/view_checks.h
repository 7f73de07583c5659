// What any call checks of one view. Each error names it and its value.

#ifndef WEFT_MATMUL_LAUNCH_VIEW_CHECKS_H_
#define WEFT_MATMUL_LAUNCH_VIEW_CHECKS_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "weft/matmul/problem.h"

namespace weft::launch {

// Its type, rank, shape and strides. It must not be packed weights.
absl::Status CheckView(const char* name, const View& view, int min_rank);

// Those below take only views that have passed that.

// Compares every axis but the last `skipped`.
absl::Status CheckBroadcast(const char* name, const View& view, const View& out,
                            int skipped);
absl::Status CheckWritable(const char* name, const View& view);

// That `values` is f32, with one for each `block` of `input`. Its batch axes
// are not looked at. `depth_is_last` says which of the input's axes is k.
absl::Status CheckScales(const char* name, const View& values,
                         Scale::Block block, const char* input_name,
                         const View& input, bool depth_is_last);

std::string Text(const Extents& extents);  // "[2, 3, 5]"
std::string Text(Scale::Block block);      // "{1, kAll}"

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_VIEW_CHECKS_H_
