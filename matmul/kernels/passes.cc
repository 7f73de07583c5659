// The kernels that let a product use its workspace.

#include "weft/matmul/global/passes.h"

#include <cstdint>

#include "weft/platform/target.h"

namespace weft {
namespace {

const Export<RepackKernel<Target>> kRepack;
const Export<ReduceKernel<Target, float>> kReduceF32;
const Export<ReduceKernel<Target, double>> kReduceF64;
const Export<ReduceKernel<Target, int32_t>> kReduceI32;

}  // namespace
}  // namespace weft
