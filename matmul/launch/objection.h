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
    kTerms,
    kStepScales,
    kColumnScales,
    kGate,
    kGroups,
    kCluster,
    kTactic,
    kNoInputs,
    // A repack can cure those from here on.
    kForm,
    kPairs,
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

// Plain f32 rounds so few times in a shorter sum that it would be more
// accurate.
inline constexpr int kLeastSplitDepth = 128;

// One that holds whatever the inputs' layout and orientation.
inline Objection ObjectionOf(const Candidate& candidate,
                             const Request& request) {
  const Spec& spec = *candidate.spec;
  const Product& product = request.product;
  if (spec.CallerType() != product.dtypes[kLhs] ||
      spec.blueprint.weights != product.packing.format) {
    return {Objection::kInputType};
  }
  if (spec.TakesTerms() && (request.precision != Precision::kFastF32 ||
                            product.k.extent < kLeastSplitDepth ||
                            product.GroupedAlong() == Along::kDepth)) {
    return {Objection::kTerms};
  }
  // FP8 is always promoted. Promoted i8 would lose the exactness of its sums.
  if (spec.ScalesSteps() != product.ScalesSteps() && !IsFp8(spec.input.dtype)) {
    return {Objection::kStepScales};
  }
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

// One to the block scales, gate or groups of a product that has any.
Objection ObjectionOf(const Candidate& candidate, const Product& product,
                      bool swapped);

inline Objection::Kind ObjectionTo(const InputNeeds& needs,
                                   const Access& access) {
  // A kernel that can follow an order of k can also do without.
  if (needs.form != access.form &&
      (needs.form != Form::kUnordered || access.form != Form::kPlain)) {
    return Objection::kForm;
  }
  if (access.is_paired &&
      (!needs.pairs || (needs.stride_limit_bytes < kMaxDenseStrideBytes &&
                        access.half_bytes >= kMaxRangeBytes / 2))) {
    return Objection::kPairs;
  }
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
