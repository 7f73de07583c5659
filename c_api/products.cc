// The C functions that queue kernels.

#include <cstdint>
#include <utility>

#include "weft/c_api/arguments.h"
#include "weft/c_api/boundary.h"
#include "weft/c_api/device.h"
#include "weft/c_api/views.h"
#include "weft/matmul/matmul.h"
#include "weft/matmul/quantize.h"

using weft::c_api::CallOf;
using weft::c_api::Guarded;
using weft::c_api::OptionsOf;
using weft::c_api::ScaleOf;
using weft::c_api::ViewOf;

weft_status weft_matmul(weft_device* device, const weft_problem* problem,
                        const weft_options* options) {
  return weft_matmul_ex(device, problem, nullptr, options);
}

weft_status weft_matmul_ex(weft_device* device, const weft_problem* problem,
                           const weft_extras* extras,
                           const weft_options* options) {
  return Guarded([&]() -> absl::Status {
    WEFT_REQUIRE_POINTER(device);
    WEFT_ASSIGN_OR_RETURN(const auto call,
                          CallOf(problem, extras, options, device->place));
    return weft::Matmul(*device->device, call.problem, call.options);
  });
}

weft_status weft_workspace_bytes(weft_device* device,
                                 const weft_problem* problem,
                                 const weft_options* options, int64_t* bytes) {
  return weft_workspace_bytes_ex(device, problem, nullptr, options, bytes);
}

weft_status weft_workspace_bytes_ex(weft_device* device,
                                    const weft_problem* problem,
                                    const weft_extras* extras,
                                    const weft_options* options,
                                    int64_t* bytes) {
  return Guarded([&]() -> absl::Status {
    WEFT_REQUIRE_POINTER(bytes);
    WEFT_REQUIRE_POINTER(device);
    WEFT_ASSIGN_OR_RETURN(const auto call,
                          CallOf(problem, extras, options, device->place));
    WEFT_ASSIGN_OR_RETURN(
        *bytes, weft::WorkspaceBytesWanted(*device->device, call.problem,
                                           call.options));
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

weft_status weft_quantize(weft_device* device,
                          const weft_quantization* quantization,
                          const weft_options* options) {
  return Guarded([&]() -> absl::Status {
    WEFT_REQUIRE_POINTER(device);
    WEFT_REQUIRE_POINTER(quantization);
    const DLDevice place = device->place;
    WEFT_ASSIGN_OR_RETURN(const weft::View in,
                          ViewOf("in", quantization->in, place));
    WEFT_ASSIGN_OR_RETURN(const weft::View out,
                          ViewOf("out", quantization->out, place));
    WEFT_ASSIGN_OR_RETURN(const weft::Scale scale,
                          ScaleOf("scale", quantization->scale, place));
    const weft::Options given = OptionsOf(options);
    const weft::QuantizeOptions taken = {
        .stream = given.stream,
        .max_multiprocessors = given.max_multiprocessors,
        .dependent_launch = given.dependent_launch,
        .check_pointers = quantization->check_pointers != 0};
    if (quantization->scale_is_given) {
      return weft::QuantizeByScale(*device->device, {in, {out}, scale}, taken);
    }
    return weft::Quantize(*device->device,
                          {in, {out}, {scale.values}, scale.block}, taken);
  });
}
