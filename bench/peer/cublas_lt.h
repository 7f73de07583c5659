// What is particular to cuBLASLt. hipblas_lt.h defines the same names.

#ifndef WEFT_BENCH_PEER_CUBLAS_LT_H_
#define WEFT_BENCH_PEER_CUBLAS_LT_H_

#include <cublasLt.h>
#include <cuda_runtime_api.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "weft/bench/input/product.h"
#include "weft/platform/numeric.h"

#define WEFT_LT(name) cublasLt##name
#define WEFT_LT_CONSTANT(name) CUBLASLT_##name
#define WEFT_BLAS_CONSTANT(name) CUBLAS_##name

namespace weft::bench::lt {

inline constexpr char kName[] = "cuBLASLt";
inline constexpr char kSymbolPrefix[] = "cublasLt";

// It has no kernel for two e5m2 inputs, and no scales for i8.
inline constexpr DType kScaledType = DType::kE4m3;

inline constexpr std::array kAlignmentPreferences = {
    CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES,
    CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
    CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES,
    CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES};

using DataType = cudaDataType_t;
using NativeStream = cudaStream_t;

inline std::string FileName() {
  return absl::StrCat("libcublasLt.so.", CUBLAS_VER_MAJOR);
}

inline bool MakeCurrent(int gpu) { return cudaSetDevice(gpu) == cudaSuccess; }

inline std::optional<DataType> TypeOf(DType dtype) {
  switch (dtype) {
    case DType::kF16:
      return CUDA_R_16F;
    case DType::kBf16:
      return CUDA_R_16BF;
    case DType::kF32:
      return CUDA_R_32F;
    case DType::kF64:
      return CUDA_R_64F;
    case DType::kI8:
      return CUDA_R_8I;
    case DType::kI32:
      return CUDA_R_32I;
    case DType::kE4m3:
      return CUDA_R_8F_E4M3;
    case DType::kE5m2:
      return CUDA_R_8F_E5M2;
    default:
      return std::nullopt;
  }
}

using Attributes =
    std::vector<std::pair<cublasLtMatmulDescAttributes_t, int32_t>>;

// A is rhs and B is lhs. One scale for each is the default.
inline absl::StatusOr<Attributes> ScaleModes(Scaling scaling) {
  if (scaling == Scaling::kTensor) return Attributes();
#if CUBLAS_VERSION >= 120900
  const bool by_row = scaling == Scaling::kRow;
  return Attributes{{CUBLASLT_MATMUL_DESC_A_SCALE_MODE,
                     by_row ? CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F
                            : CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F},
                    {CUBLASLT_MATMUL_DESC_B_SCALE_MODE,
                     by_row ? CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F
                            : CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F}};
#else
  return absl::UnimplementedError("cuBLASLt scales rows and blocks from 12.9");
#endif
}

template <class Api>
int64_t Version(const Api& api, cublasLtHandle_t /*handle*/) {
  return static_cast<int64_t>(api.get_version());
}

// By default the library may round split sums to the output type; Weft may not.
template <class Api>
cublasStatus_t KeepSumsWide(const Api& api,
                            cublasLtMatmulPreference_t preference) {
  const uint32_t schemes = CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
  return api.set_preference(preference,
                            CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
                            &schemes, sizeof(schemes));
}

// The library does not tell a kernel's name, only these numbers.
template <class Api>
std::string Describe(const Api& api, const cublasLtMatmulAlgo_t& algorithm) {
  const auto get =
      api.template Find<decltype(cublasLtMatmulAlgoConfigGetAttribute)>(
          "MatmulAlgoConfigGetAttribute");
  const auto read = [&](cublasLtMatmulAlgoConfigAttributes_t attribute) {
    int32_t value = -1;
    size_t written = 0;
    if (get) get(&algorithm, attribute, &value, sizeof(value), &written);
    return value;
  };
  return absl::StrCat(" algorithm ", read(CUBLASLT_ALGO_CONFIG_ID), " tile ",
                      read(CUBLASLT_ALGO_CONFIG_TILE_ID), " stages ",
                      read(CUBLASLT_ALGO_CONFIG_STAGES_ID), " splits ",
                      read(CUBLASLT_ALGO_CONFIG_SPLITK_NUM));
}

}  // namespace weft::bench::lt

#endif  // WEFT_BENCH_PEER_CUBLAS_LT_H_
