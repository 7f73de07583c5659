// What a launch passes to a matmul kernel.

#ifndef WEFT_MATMUL_GLOBAL_ARGUMENTS_H_
#define WEFT_MATMUL_GLOBAL_ARGUMENTS_H_

#include <cstdint>

#include "weft/matmul/global/activation.h"
#include "weft/matmul/global/block_order.h"
#include "weft/matmul/global/packing.h"
#include "weft/matmul/global/view.h"
#include "weft/platform/numeric.h"
#include "weft/platform/tensor_map.h"

namespace weft {

// `value`, unless `pointer` is set: then the f32 or f64 there, when the kernel
// runs.
struct ScalarArgument {
  double value = 1;
  const void* pointer = nullptr;
  DType dtype = DType::kF32;
};

// An axis of the product, as the kernel sees it.
enum class Along : uint8_t { kNone, kRows, kCols, kDepth };

// Sums 2i and 2i + 1 along an axis make element i of out. In acc, bias and the
// scales they are at Unpaired(index, half).
struct Gating {
  Along along = Along::kNone;
  int half = 0;
};

// out = activation(alpha * sums + beta * acc + bias). The views are m x n, of
// f16, bf16, f32, f64, i8 or i32, with any strides; 0 broadcasts.
struct EpilogueArguments {
  PointerView out;
  PointerView acc;
  PointerView bias;
  ScalarArgument alpha;
  ScalarArgument beta;  // At 0, acc is not read.
  Activation activation = Activation::kNone;
  Gating gating;  // Out's extents are those of the sums.
  // Whether the blocks leave through the packed writer: see launch/access.h.
  bool is_packed = false;
  // Whether out has a 16-bit type and lines along Spec::OutMajor, and its
  // address, line length and other strides are multiples of 16 bytes. With
  // Writer::kTensorMap and no gate it also says that `out_map` is set.
  bool out_is_packable = false;
};

// Cuts k into parts of `steps` steps, the last ones shorter or empty. A cluster
// adds up neighbouring parts by itself. If there are more, the block order's
// batches run over the product's `batches` once for each cluster's worth, and
// the epilogue must write plain sums for a second kernel to add.
struct DepthSplit {
  int steps = INT32_MAX;
  int cluster_shift = 0;  // Clusters have 1 << cluster_shift blocks.
  Divisor batches{INT64_MAX};
};

// Ranges of one axis, each for the batch of its number. They take the place of
// the block order, and make fewer than 2^30 places.
struct GroupArguments {
  Along along = Along::kNone;
  // Group g is from offsets[g * stride] to the entry `to_end` further on.
  const int32_t* offsets = nullptr;
  int64_t stride = 0;
  int64_t to_end = 0;
  int count = 0;
  int extent = 0;  // Of the axis.
  Coord places;    // Down and across out, where groups do not cut that way.
};

// Lets a launch do nothing, depending on what an earlier one counted.
struct Condition {
  const int32_t* counter = nullptr;  // If null, it always runs.
  bool needs_zero = false;           // Otherwise it needs anything else.
};

// The order of k that comes with packed weights. An entry that is not below
// `depth`, the activations' own k, stands for a zero.
struct DepthOrder {
  const int32_t* entries = nullptr;
  uint32_t depth = 0;
};

// An operand whose Spec::AlignmentOf is not 0 has stride 1 on its major
// axis. Its address and batch strides are multiples of that many bytes, and so
// is its other stride, which is positive and below kMaxDenseStrideBytes. Only
// such an operand needs k > 0.
//
// Any grid of whole clusters will do: each takes every so-manyth place of
// `order`, so there may be one for each place or only as many as are resident.
struct Arguments {
  PointerView lhs;  // m x k, with k at most kMaxDepth.
  PointerView rhs;  // n x k.
  EpilogueArguments epilogue;
  BlockOrder order;
  DepthSplit depth;
  ScalarArgument callers_alpha;  // At 0, lhs and rhs are not read.
  GroupArguments groups;
  Condition condition;
  // So many steps of an input that is read once are prefetched while the
  // earlier launch ends.
  int early_steps = 0;
  Packing packing;  // Of an lhs of packed weights.
  // If not 0, the kernel reads rhs in the weights' order, and this is rhs's own
  // k.
  uint32_t unordered_depth = 0;
};

// For kernels that copy or write through tensor maps; see MappedView. Their
// extents, rounded up to whole clusters, are below 2^31.
struct MappedArguments : Arguments {
  TensorMap lhs_map;
  TensorMap rhs_map;
  TensorMap out_map;
};

// The f32 scales of one input, as an m x n view that broadcasts along the other
// input's axis.
struct ScaleView : PointerView {
  // Whether the main loop applies them, and not the epilogue. Only then may one
  // serve 1 << shift rows, or differ from step to step. Those of one step then
  // span fewer than 2^31 elements.
  bool is_by_step = false;
  int shift = 0;
  int64_t step_stride = 0;
};
using ScaleViews = Array<ScaleView, 2>;

// For kernels of 8-bit inputs.
struct ScaledArguments : MappedArguments {
  ScaleViews scales = {};
};

// Steps are counted in an int.
inline constexpr int64_t kMaxDepth = int64_t{1} << 32;

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_ARGUMENTS_H_
