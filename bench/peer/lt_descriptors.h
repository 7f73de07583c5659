// Describes one product to cuBLASLt or hipBLASLt.

#ifndef WEFT_BENCH_PEER_LT_DESCRIPTORS_H_
#define WEFT_BENCH_PEER_LT_DESCRIPTORS_H_

#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"
#include "weft/bench/peer/column_major.h"
#include "weft/bench/peer/lt_api.h"
#include "weft/bench/peer/peer.h"
#include "weft/platform/convert.h"
#include "weft/runtime/status.h"

namespace weft::bench::lt {

inline absl::Status StatusOf(int code, const char* doing) {
  if (code == WEFT_BLAS_CONSTANT(STATUS_SUCCESS)) return absl::OkStatus();
  return absl::InternalError(
      absl::StrCat(kName, " returned status ", code, " when ", doing));
}

// Calls one of the library's SetAttribute functions.
template <class Setter, class Object, class Attribute, class Value>
absl::Status Set(Setter setter, Object object, Attribute attribute,
                 Value value) {
  return StatusOf(setter(object, attribute, &value, sizeof(value)),
                  "setting an attribute");
}

// The descriptors of one product, which its suggestions share.
class Descriptors {
 public:
  explicit Descriptors(const Api& api) : api_(api) {}
  Descriptors(const Descriptors&) = delete;
  Descriptors& operator=(const Descriptors&) = delete;
  ~Descriptors() {
    for (const auto layout : {a, b, c}) {
      if (layout != nullptr) api_.destroy_layout(layout);
    }
    if (operation != nullptr) api_.destroy_operation(operation);
    if (preference != nullptr) api_.destroy_preference(preference);
  }

  absl::Status Create(const PeerCall& call, uint64_t workspace_bytes) {
    const Product& product = call.product;
    if (!TypeOf(product.dtype) || product.batch > INT32_MAX) {
      return Invalid("%s cannot describe this product", kName);
    }
    const BlasProduct blas = InColumnMajor(product);
    const auto batch = static_cast<int32_t>(product.batch);
    WEFT_RETURN_IF_ERROR(CreateLayout(blas.a, product.dtype, batch, a));
    WEFT_RETURN_IF_ERROR(CreateLayout(blas.b, product.dtype, batch, b));
    WEFT_RETURN_IF_ERROR(CreateLayout(blas.c, OutputType(product), batch, c));
    WEFT_RETURN_IF_ERROR(CreateOperation(blas, product.dtype));
    if (product.scaled()) WEFT_RETURN_IF_ERROR(SetScales(call));
    WEFT_RETURN_IF_ERROR(
        StatusOf(api_.create_preference(&preference), "making a preference"));
    WEFT_RETURN_IF_ERROR(Set(api_.set_preference, preference,
                             WEFT_LT_CONSTANT(MATMUL_PREF_MAX_WORKSPACE_BYTES),
                             workspace_bytes));
    for (const auto attribute : kAlignmentPreferences) {
      WEFT_RETURN_IF_ERROR(Set(api_.set_preference, preference, attribute,
                               static_cast<uint32_t>(call.alignment_bytes)));
    }
    if (BytesOf(OutputType(product)) > 2) return absl::OkStatus();
    return StatusOf(KeepSumsWide(api_, preference), "restricting sums");
  }

  WEFT_LT(MatrixLayout_t) a = nullptr, b = nullptr, c = nullptr;
  WEFT_LT(MatmulDesc_t) operation = nullptr;
  WEFT_LT(MatmulPreference_t) preference = nullptr;
  double alpha = 0;  // The bytes of 1 in the type of the sums.
  double beta = 0;   // Zero bytes are 0 in any type.

 private:
  absl::Status CreateLayout(BlasMatrix matrix, DType dtype, int32_t batch,
                            WEFT_LT(MatrixLayout_t) & layout) {
    WEFT_RETURN_IF_ERROR(
        StatusOf(api_.create_layout(&layout, TypeOf(dtype).value(), matrix.rows,
                                    matrix.columns, matrix.rows),
                 "making a layout"));
    if (batch == 1) return absl::OkStatus();
    WEFT_RETURN_IF_ERROR(Set(api_.set_layout, layout,
                             WEFT_LT_CONSTANT(MATRIX_LAYOUT_BATCH_COUNT),
                             batch));
    return Set(api_.set_layout, layout,
               WEFT_LT_CONSTANT(MATRIX_LAYOUT_STRIDED_BATCH_OFFSET),
               matrix.rows * matrix.columns);
  }

  // Plain 32F keeps f32 inputs whole, as Weft does.
  absl::Status CreateOperation(const BlasProduct& blas, DType dtype) {
    const auto [sum, compute] =
        dtype == DType::kF64
            ? std::pair(DType::kF64, WEFT_BLAS_CONSTANT(COMPUTE_64F))
        : dtype == DType::kI8
            ? std::pair(DType::kI32, WEFT_BLAS_CONSTANT(COMPUTE_32I))
            : std::pair(DType::kF32, WEFT_BLAS_CONSTANT(COMPUTE_32F));
    WriteElement(sum, &alpha, 1);
    WEFT_RETURN_IF_ERROR(StatusOf(
        api_.create_operation(&operation, compute, TypeOf(sum).value()),
        "making an operation"));
    const auto transform = [](BlasMatrix matrix) -> int32_t {
      return matrix.transposed ? WEFT_BLAS_CONSTANT(OP_T)
                               : WEFT_BLAS_CONSTANT(OP_N);
    };
    WEFT_RETURN_IF_ERROR(Set(api_.set_operation, operation,
                             WEFT_LT_CONSTANT(MATMUL_DESC_TRANSA),
                             transform(blas.a)));
    return Set(api_.set_operation, operation,
               WEFT_LT_CONSTANT(MATMUL_DESC_TRANSB), transform(blas.b));
  }

  // Fast accumulation is off by default, so FP8 sums are promoted as Weft's
  // are.
  absl::Status SetScales(const PeerCall& call) {
    WEFT_ASSIGN_OR_RETURN(const auto modes, ScaleModes(call.product.scaling));
    for (const auto& [attribute, mode] : modes) {
      WEFT_RETURN_IF_ERROR(Set(api_.set_operation, operation, attribute, mode));
    }
    WEFT_RETURN_IF_ERROR(Set(api_.set_operation, operation,
                             WEFT_LT_CONSTANT(MATMUL_DESC_A_SCALE_POINTER),
                             call.rhs_scale));
    return Set(api_.set_operation, operation,
               WEFT_LT_CONSTANT(MATMUL_DESC_B_SCALE_POINTER), call.lhs_scale);
  }

  const Api& api_;
};

}  // namespace weft::bench::lt

#endif  // WEFT_BENCH_PEER_LT_DESCRIPTORS_H_
