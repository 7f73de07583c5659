// cublasGemmGroupedBatchedEx, which is in cuBLAS and not in cuBLASLt. It takes
// its extents from the host.

#ifndef WEFT_BENCH_PEER_CUBLAS_GROUPED_H_
#define WEFT_BENCH_PEER_CUBLAS_GROUPED_H_

#include <cublas_v2.h>
#include <dlfcn.h>

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "weft/bench/peer/column_major.h"
#include "weft/bench/peer/cublas_lt.h"
#include "weft/bench/peer/peer.h"
#include "weft/runtime/status.h"

namespace weft::bench::lt {

#if CUBLAS_VERSION >= 120500

// Calls a function of the library by the type that its header declares.
#define WEFT_CUBLAS(name, ...) Call(#name, WEFT_CUBLAS_FIND(name), __VA_ARGS__)
#define WEFT_CUBLAS_FIND(name) \
  reinterpret_cast<decltype(&(name))>(dlsym(library_, #name))

// Each product is a group of its own.
class Grouped {
 public:
  Grouped() = default;
  Grouped(const Grouped&) = delete;
  Grouped& operator=(const Grouped&) = delete;
  ~Grouped() {
    if (handle_ != nullptr) {
      WEFT_CUBLAS(cublasDestroy_v2, handle_).IgnoreError();
    }
  }

  absl::Status Describe(absl::Span<const PeerCall> calls) {
    for (const PeerCall& call : calls) {
      const Product& product = call.product;
      if (BytesOf(product.dtype) != 2 && product.dtype != DType::kF32) {
        return Invalid(
            "cuBLAS's grouped call is timed only in f16, bf16 and f32, not %s",
            NameOf(product.dtype));
      }
      if (product.n > INT32_MAX || product.k > INT32_MAX) {
        return Invalid("cuBLAS's grouped call takes 32-bit extents");
      }
      const BlasProduct blas = InColumnMajor(product);
      type_ = TypeOf(product.dtype).value();
      a_.Add(blas.a);
      b_.Add(blas.b);
      m_.push_back(static_cast<int>(blas.c.rows));
      n_.push_back(static_cast<int>(blas.c.columns));
      k_.push_back(static_cast<int>(product.k));
    }
    sizes_.assign(calls.size(), 1);
    alphas_.assign(calls.size(), 1);
    betas_.assign(calls.size(), 0);
    return absl::OkStatus();
  }

  absl::Status Open(Stream stream, Workspace workspace) {
    library_ = dlopen(absl::StrCat("libcublas.so.", CUBLAS_VER_MAJOR).c_str(),
                      RTLD_NOW);
    if (library_ == nullptr) return absl::UnavailableError(dlerror());
    multiply_ = WEFT_CUBLAS_FIND(cublasGemmGroupedBatchedEx);
    WEFT_RETURN_IF_ERROR(WEFT_CUBLAS(cublasCreate_v2, &handle_));
    // In this order, since setting the stream forgets the workspace.
    WEFT_RETURN_IF_ERROR(
        WEFT_CUBLAS(cublasSetStream_v2, handle_,
                    static_cast<NativeStream>(stream.native())));
    WEFT_RETURN_IF_ERROR(WEFT_CUBLAS(cublasSetWorkspace_v2, handle_,
                                     workspace.data, workspace.bytes));
    return WEFT_CUBLAS(cublasSetMathMode, handle_,
                       CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
  }

  absl::Status Launch(const Pointers& arrays) const {
    return Call(
        "cublasGemmGroupedBatchedEx", multiply_, handle_, a_.operations.data(),
        b_.operations.data(), m_.data(), n_.data(), k_.data(), alphas_.data(),
        static_cast<const void* const*>(arrays.rhs), type_, a_.pitches.data(),
        static_cast<const void* const*>(arrays.lhs), type_, b_.pitches.data(),
        betas_.data(), static_cast<void* const*>(arrays.out), type_, m_.data(),
        static_cast<int>(sizes_.size()), sizes_.data(), CUBLAS_COMPUTE_32F);
  }

 private:
  struct Inputs {
    void Add(BlasMatrix matrix) {
      operations.push_back(matrix.transposed ? CUBLAS_OP_T : CUBLAS_OP_N);
      pitches.push_back(static_cast<int>(matrix.rows));
    }

    std::vector<cublasOperation_t> operations;
    std::vector<int> pitches;
  };

  template <class Function, class... Arguments>
  static absl::Status Call(const char* name, Function* function,
                           Arguments... arguments) {
    if (function == nullptr) {
      return absl::UnavailableError(absl::StrCat("cuBLAS lacks ", name));
    }
    const cublasStatus_t code = function(arguments...);
    if (code == CUBLAS_STATUS_SUCCESS) return absl::OkStatus();
    return absl::InternalError(absl::StrCat(name, " returned status ", code));
  }

  void* library_ = nullptr;  // Never unloaded: it may hold state in the driver.
  // Looked up once, since its launches are timed.
  decltype(&cublasGemmGroupedBatchedEx) multiply_ = nullptr;
  cublasHandle_t handle_ = nullptr;
  DataType type_ = CUDA_R_32F;
  Inputs a_, b_;
  std::vector<int> m_, n_, k_, sizes_;
  std::vector<float> alphas_, betas_;
};

#undef WEFT_CUBLAS
#undef WEFT_CUBLAS_FIND

inline absl::StatusOr<PeerChoice> GroupedCall(absl::Span<const PeerCall> calls,
                                              Stream stream,
                                              Workspace workspace) {
  const auto grouped = std::make_shared<Grouped>();
  WEFT_RETURN_IF_ERROR(grouped->Describe(calls));
  WEFT_RETURN_IF_ERROR(grouped->Open(stream, workspace));
  return PeerChoice{
      "cublasGemmGroupedBatchedEx",
      [grouped](const Pointers& at) { return grouped->Launch(at); }};
}

#else

inline absl::StatusOr<PeerChoice> GroupedCall(
    absl::Span<const PeerCall> /*calls*/, Stream /*stream*/,
    Workspace /*workspace*/) {
  return absl::UnimplementedError("cuBLAS has its grouped call from 12.5");
}

#endif

}  // namespace weft::bench::lt

#endif  // WEFT_BENCH_PEER_CUBLAS_GROUPED_H_
