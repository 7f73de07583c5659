// The kernels that let a product use its workspace.

#include <cstdint>

#include "weft/matmul/global/reduce_pass.h"
#include "weft/matmul/global/repack_passes.h"
#include "weft/platform/target.h"

namespace weft {
namespace {

const Export<RepackKernel<Target>> kRepack;
const Export<ReorderKernel<Target>> kReorder;
const Export<SplitKernel<Target>> kSplit;
const Export<ReduceKernel<Target, float>> kReduceF32;
const Export<ReduceKernel<Target, double>> kReduceF64;
const Export<ReduceKernel<Target, int32_t>> kReduceI32;

}  // namespace
}  // namespace weft
