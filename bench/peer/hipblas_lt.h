// What is particular to hipBLASLt, of ROCm 6 or later. cublas_lt.h defines the
// same names.

#ifndef WEFT_BENCH_PEER_HIPBLAS_LT_H_
#define WEFT_BENCH_PEER_HIPBLAS_LT_H_

#include <hipblaslt/hipblaslt.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "weft/bench/input/product.h"
#include "weft/bench/peer/peer.h"
#include "weft/platform/numeric.h"

#define WEFT_LT(name) hipblasLt##name
#define WEFT_LT_CONSTANT(name) HIPBLASLT_##name
#define WEFT_BLAS_CONSTANT(name) HIPBLAS_##name

namespace weft::bench::lt {

inline constexpr char kName[] = "hipBLASLt";
inline constexpr char kSymbolPrefix[] = "hipblasLt";

inline constexpr DType kScaledType = DType::kE4m3Fnuz;

inline constexpr std::array<hipblasLtMatmulPreferenceAttributes_t, 0>
    kAlignmentPreferences = {};

using DataType = hipDataType;
using NativeStream = hipStream_t;

inline std::string FileName() {
  return absl::StrCat("libhipblaslt.so.", HIPBLASLT_VERSION_MAJOR);
}

inline bool MakeCurrent(int gpu) { return hipSetDevice(gpu) == hipSuccess; }

inline std::optional<DataType> TypeOf(DType dtype) {
  switch (dtype) {
    case DType::kF16:
      return HIP_R_16F;
    case DType::kBf16:
      return HIP_R_16BF;
    case DType::kF32:
      return HIP_R_32F;
    case DType::kF64:
      return HIP_R_64F;
    case DType::kI8:
      return HIP_R_8I;
    case DType::kI32:
      return HIP_R_32I;
    case DType::kE4m3Fnuz:
      return HIP_R_8F_E4M3_FNUZ;
    case DType::kE5m2Fnuz:
      return HIP_R_8F_E5M2_FNUZ;
    default:
      return std::nullopt;
  }
}

using Attributes =
    std::vector<std::pair<hipblasLtMatmulDescAttributes_t, int32_t>>;

// Its other modes differ from one release of ROCm to the next.
inline absl::StatusOr<Attributes> ScaleModes(Scaling scaling) {
  if (scaling == Scaling::kTensor) return Attributes();
  return absl::UnimplementedError(
      "hipBLASLt is timed only with one scale for each tensor");
}

inline absl::StatusOr<PeerChoice> GroupedCall(
    absl::Span<const PeerCall> /*calls*/, Stream /*stream*/,
    Workspace /*workspace*/) {
  return absl::UnimplementedError(
      "hipBLASLt's grouped call is in its C++ extension, which is not loaded");
}

template <class Api>
int64_t Version(const Api& api, hipblasLtHandle_t handle) {
  int version = 0;
  api.get_version(handle, &version);
  return version;
}

// The library has no setting for the type of split sums.
template <class Api>
hipblasStatus_t KeepSumsWide(const Api& /*api*/,
                             hipblasLtMatmulPreference_t /*preference*/) {
  return HIPBLAS_STATUS_SUCCESS;
}

// An algorithm is opaque to the library's C interface.
template <class Api>
std::string Describe(const Api& /*api*/,
                     const hipblasLtMatmulAlgo_t& /*algorithm*/) {
  return "";
}

}  // namespace weft::bench::lt

#endif  // WEFT_BENCH_PEER_HIPBLAS_LT_H_
