// The opening of a source of probe kernels.

#ifndef WEFT_TESTS_PROBES_PROBE_SOURCE_H_
#define WEFT_TESTS_PROBES_PROBE_SOURCE_H_

#include <type_traits>

#include "weft/platform/numeric.h"
#include "weft/platform/target.h"
#include "weft/tests/probes/probe_kernel.h"

namespace weft::probes {

using Arch = Target;
using Base = ProbeKernel<Arch>;

// The two FP8 types that its instructions would take.
using FineFp8 =
    std::conditional_t<Arch::kFacts.warp_matrix.fp8_is_fnuz, E4m3Fnuz, E4m3>;
using CoarseFp8 =
    std::conditional_t<Arch::kFacts.warp_matrix.fp8_is_fnuz, E5m2Fnuz, E5m2>;

template <class... Kernels>
struct ExportEach : Export<Kernels>... {};

}  // namespace weft::probes

#endif  // WEFT_TESTS_PROBES_PROBE_SOURCE_H_
