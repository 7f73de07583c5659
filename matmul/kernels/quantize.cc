// The kernels that quantize activations.

#include "weft/matmul/quantize/kernel.h"
#include "weft/platform/target.h"

namespace weft::quantize {
namespace {

const Export<QuantizeKernel<Target, kNarrow>> kNarrowKernel;
const Export<QuantizeKernel<Target, kWide>> kWideKernel;

}  // namespace
}  // namespace weft::quantize
