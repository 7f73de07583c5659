// The C functions for products. Each builds a Problem, and leaves the checks of
// shapes, pointers and overlap to the C++ API.

#include <algorithm>
#include <cstdint>
#include <utility>

#include "weft/c_api/boundary.h"
#include "weft/c_api/device.h"
#include "weft/c_api/views.h"
#include "weft/matmul/matmul.h"

namespace weft::c_api {
namespace {

// In the order of weft_activation.
constexpr Activation kActivations[] = {Activation::kNone, Activation::kRelu,
                                       Activation::kGelu, Activation::kGeluTanh,
                                       Activation::kSilu};

absl::StatusOr<Scalar> ScalarOf(const char* name, weft_scalar scalar,
                                DLDevice place) {
  if (scalar.on_device == nullptr) {
    return Scalar(scalar.on_host ? *scalar.on_host : 1);
  }
  if (scalar.on_host != nullptr) {
    return Invalid("%s has both on_host and on_device", name);
  }
  WEFT_ASSIGN_OR_RETURN(const View view, ViewOf(name, scalar.on_device, place));
  if (std::ranges::count(view.shape, 1) != view.shape.rank()) {
    return Invalid("%s must have exactly one element", name);
  }
  switch (view.dtype) {
    case DType::kF32:
      return Scalar(static_cast<const float*>(view.data));
    case DType::kF64:
      return Scalar(static_cast<const double*>(view.data));
    default:
      return Invalid("%s is %s, not f32 or f64", name, NameOf(view.dtype));
  }
}

absl::StatusOr<Problem> ProblemOf(const weft_device* device,
                                  const weft_problem* problem) {
  WEFT_REQUIRE_POINTER(device);
  WEFT_REQUIRE_POINTER(problem);
  const DLDevice place = device->place;
  Problem made;
  WEFT_ASSIGN_OR_RETURN(made.lhs, ViewOf("lhs", problem->lhs, place));
  WEFT_ASSIGN_OR_RETURN(made.rhs, ViewOf("rhs", problem->rhs, place));
  WEFT_ASSIGN_OR_RETURN(const View out, ViewOf("out", problem->out, place));
  made.out = {out};
  if (problem->acc != nullptr) {
    WEFT_ASSIGN_OR_RETURN(made.acc, ViewOf("acc", problem->acc, place));
  }
  if (problem->bias != nullptr) {
    WEFT_ASSIGN_OR_RETURN(made.bias, ViewOf("bias", problem->bias, place));
  }
  WEFT_ASSIGN_OR_RETURN(made.alpha, ScalarOf("alpha", problem->alpha, place));
  WEFT_ASSIGN_OR_RETURN(made.beta, ScalarOf("beta", problem->beta, place));
  if (problem->activation < 0 ||
      problem->activation >= std::ssize(kActivations)) {
    return Invalid("activation is %d, which is no weft_activation",
                   problem->activation);
  }
  made.activation = kActivations[problem->activation];
  return made;
}

Options OptionsOf(const weft_options* given) {
  if (given == nullptr) return {};
  return {.stream = given->stream,
          .workspace = {given->workspace, given->workspace_bytes},
          .precision = given->allow_tf32 ? Precision::kTf32 : Precision::kFull,
          .max_multiprocessors = given->max_multiprocessors,
          .batch_invariant = given->batch_invariant != 0,
          .kernel = given->kernel ? given->kernel : "",
          .dependent_launch = given->dependent_launch != 0};
}

}  // namespace
}  // namespace weft::c_api

using weft::c_api::Guarded;
using weft::c_api::OptionsOf;
using weft::c_api::ProblemOf;
using weft::c_api::ViewOf;

weft_status weft_matmul(weft_device* device, const weft_problem* problem,
                        const weft_options* options) {
  return Guarded([&]() -> absl::Status {
    WEFT_ASSIGN_OR_RETURN(const auto made, ProblemOf(device, problem));
    return weft::Matmul(*device->device, made, OptionsOf(options));
  });
}

weft_status weft_workspace_bytes(weft_device* device,
                                 const weft_problem* problem,
                                 const weft_options* options, int64_t* bytes) {
  return Guarded([&]() -> absl::Status {
    WEFT_REQUIRE_POINTER(bytes);
    WEFT_ASSIGN_OR_RETURN(const auto made, ProblemOf(device, problem));
    WEFT_ASSIGN_OR_RETURN(
        *bytes,
        weft::WorkspaceBytesWanted(*device->device, made, OptionsOf(options)));
    return absl::OkStatus();
  });
}

weft_status weft_gemm_strided_batched(
    weft_device* device, char transa, char transb, int64_t m, int64_t n,
    int64_t k, double alpha, const void* a, int a_type, int64_t lda,
    int64_t stride_a, const void* b, int b_type, int64_t ldb, int64_t stride_b,
    double beta, void* c, int c_type, int64_t ldc, int64_t stride_c,
    int64_t batch_count, const weft_options* options) {
  return Guarded([&]() -> absl::Status {
    WEFT_REQUIRE_POINTER(device);
    for (const auto& [name, extent] : {std::pair{"m", m},
                                       {"n", n},
                                       {"k", k},
                                       {"batch_count", batch_count}}) {
      if (extent < 0) return weft::Invalid("%s is negative: %d", name, extent);
    }
    WEFT_ASSIGN_OR_RETURN(
        const weft::View lhs,
        ViewOf({'a', transa, a, a_type, lda, stride_a}, batch_count, m, k));
    WEFT_ASSIGN_OR_RETURN(
        const weft::View rhs,
        ViewOf({'b', transb, b, b_type, ldb, stride_b}, batch_count, k, n));
    WEFT_ASSIGN_OR_RETURN(
        const weft::View out,
        ViewOf({'c', 'N', c, c_type, ldc, stride_c}, batch_count, m, n));
    return weft::Matmul(*device->device,
                        {.lhs = lhs,
                         .rhs = rhs,
                         .out = {out},
                         .acc = out,
                         .alpha = alpha,
                         .beta = beta},
                        OptionsOf(options));
  });
}
