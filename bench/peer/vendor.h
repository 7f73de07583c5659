// Picks this build's vendor library. WEFT_LT stays undefined if its header is
// not installed.

#ifndef WEFT_BENCH_PEER_VENDOR_H_
#define WEFT_BENCH_PEER_VENDOR_H_

#if defined(WEFT_PEER_CUDA) && __has_include(<cublasLt.h>)
#include "weft/bench/peer/cublas_grouped.h"
#include "weft/bench/peer/cublas_lt.h"
#elif defined(WEFT_PEER_ROCM) && __has_include(<hipblaslt/hipblaslt.h>)
#include "weft/bench/peer/hipblas_lt.h"
#endif

#endif  // WEFT_BENCH_PEER_VENDOR_H_
