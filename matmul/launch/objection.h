// Why a kernel may decline a request.

#ifndef WEFT_MATMUL_LAUNCH_OBJECTION_H_
#define WEFT_MATMUL_LAUNCH_OBJECTION_H_

#include <cstdint>
#include <string>

#include "weft/matmul/launch/access.h"
#include "weft/matmul/launch/catalogue.h"
#include "weft/matmul/launch/request.h"

namespace weft::launch {

// A reason costs nothing until it is put into words.
struct Objection {
  enum Kind : uint8_t {
    kNone,
    kInputType,
    kPrecision,
    kCluster,
    kTactic,
    kNoInputs,
    // A repack can cure those from here on.
    kMajor,
    kLineOrder,
    kLineStride,
    kAlignment,
    kMap,
  };

  explicit operator bool() const { return kind != kNone; }

  Kind kind = kNone;
  Role input = kLhs;  // Of the request's product.
};

// One that holds whatever the inputs' layout and orientation.
inline Objection ObjectionOf(const Candidate& candidate,
                             const Request& request) {
  const Spec& spec = *candidate.spec;
  const Product& product = request.product;
  if (spec.input.dtype != product.dtypes[kLhs]) return {Objection::kInputType};
  if (spec.input.tf32 && request.precision != Precision::kTf32) {
    return {Objection::kPrecision};
  }
  if (request.max_multiprocessors != 0 &&
      request.max_multiprocessors < spec.blueprint.cluster.Count()) {
    return {Objection::kCluster};
  }
  // Such a kernel counts out's rows and columns in 32 bits, mapped or not.
  if (candidate.takes_maps) {
    if (product.m.extent > kMaxMappedExtent) return {Objection::kMap, kLhs};
    if (product.n.extent > kMaxMappedExtent) return {Objection::kMap, kRhs};
  }
  return {};
}

inline Objection::Kind ObjectionTo(const InputNeeds& needs,
                                   const Access& access) {
  if (needs.alignment == 0) return Objection::kNone;
  if (!access.contiguous) return Objection::kMajor;
  if (access.vector_bytes == 0) return Objection::kLineOrder;
  if (access.line_stride_bytes >= needs.stride_limit_bytes) {
    return Objection::kLineStride;
  }
  if (access.vector_bytes < needs.alignment) return Objection::kAlignment;
  return needs.mapped && !access.mappable ? Objection::kMap : Objection::kNone;
}

// "needs lhs aligned to 16 bytes, and its address and strides allow 2"
std::string Text(Objection objection, const Candidate& candidate,
                 const Request& request, bool swapped);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_OBJECTION_H_
