// The opening of a source of probe kernels.

#ifndef WEFT_TESTS_PROBES_PROBE_SOURCE_H_
#define WEFT_TESTS_PROBES_PROBE_SOURCE_H_

#include "weft/platform/target.h"
#include "weft/tests/probes/probe_kernel.h"

namespace weft::probes {

using Arch = Target;
using Base = ProbeKernel<Arch>;

template <class... Kernels>
struct ExportEach : Export<Kernels>... {};

}  // namespace weft::probes

#endif  // WEFT_TESTS_PROBES_PROBE_SOURCE_H_
