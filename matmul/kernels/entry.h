// A kernel of the catalogue, as the planner sees it. Templates stop here.

#ifndef WEFT_MATMUL_KERNELS_ENTRY_H_
#define WEFT_MATMUL_KERNELS_ENTRY_H_

#include "weft/matmul/global/spec.h"
#include "weft/platform/kernel.h"

namespace weft {

// Registered<CatalogueEntry> lists those that the program links. The kernel
// takes as much of ScaledArguments as its `params_bytes` cover.
struct CatalogueEntry {
  Spec spec;
  const Kernel* kernel = nullptr;
};

}  // namespace weft

#endif  // WEFT_MATMUL_KERNELS_ENTRY_H_
