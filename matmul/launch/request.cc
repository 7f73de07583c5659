#include "weft/matmul/launch/request.h"

#include <string>

#include "absl/strings/str_format.h"
#include "weft/matmul/launch/overlap.h"

namespace weft::launch {
namespace {

// An axis of extent 1 has no stride to go by, and suits more kernels than the
// same rows would in a longer matrix. Such a product is planned as if it had
// a second row, laid out as the caller's strides say.
Product WithTwoRows(Product product, const Problem& problem) {
  Axis& rows = product.transposed ? product.n : product.m;
  if (rows.extent == 1 && problem.reads_inputs()) {
    rows.extent = 2;
    rows.strides[product.transposed ? kRhs : kLhs] =
        problem.lhs.strides[problem.lhs.shape.rank() - 2] % kSizeLimit;
  }
  return product;
}

Objection::Kind InputObjection(const InputNeeds& needs, const Access& access) {
  if (needs.alignment == 0) return Objection::kNone;
  if (!access.contiguous) return Objection::kMajor;
  if (access.vector_bytes == 0) return Objection::kLineOrder;
  if (access.line_stride_bytes >= needs.stride_limit_bytes) {
    return Objection::kLineStride;
  }
  if (access.vector_bytes < needs.alignment) return Objection::kAlignment;
  return needs.mapped && !access.mappable ? Objection::kMap : Objection::kNone;
}

}  // namespace

Request::Request(const Problem& problem, const Options& options)
    : product(Normalize(problem, options.batch_invariant)),
      alpha_on_device(product.used[kLhs] && problem.alpha.on_device),
      beta_on_device(product.used[kAcc] && problem.beta.on_device),
      precision(options.precision),
      max_multiprocessors(options.max_multiprocessors),
      batch_invariant(options.batch_invariant) {
  const Addresses addresses = AddressesOf(product, problem.pointers());
  accesses = batch_invariant
                 ? Accesses(WithTwoRows(product, problem), addresses)
                 : Accesses(product, addresses);
}

Objection ObjectionOf(const Candidate& candidate, const Request& request) {
  const Spec& spec = *candidate.spec;
  if (spec.input.dtype != request.product.dtypes[kLhs]) {
    return {Objection::kInputType};
  }
  if (spec.input.tf32 && request.precision != Precision::kTf32) {
    return {Objection::kPrecision};
  }
  for (const Role input : {kLhs, kRhs}) {
    const InputNeeds& needs = candidate.inputs[input];
    const Objection::Kind kind =
        InputObjection(needs, request.accesses.Of(input, needs.major));
    if (kind == Objection::kNone) continue;
    return {request.product.used[input] ? kind : Objection::kNoInputs, input};
  }
  if (request.max_multiprocessors != 0 &&
      request.max_multiprocessors < spec.blueprint.cluster.Count()) {
    return {Objection::kCluster};
  }
  // Such a kernel counts out's rows and columns in 32 bits, mapped or not.
  if (candidate.takes_maps) {
    for (const Role input : {kLhs, kRhs}) {
      if (request.product.rows(input).extent > kMaxMappedExtent) {
        return {Objection::kMap, input};
      }
    }
  }
  return {};
}

std::string Text(Objection objection, const Candidate& candidate,
                 const Request& request) {
  const InputNeeds& needs = candidate.inputs[objection.input];
  const char* name = request.NameOf(objection.input);
  const Lines lines = LinesOf(request.product, objection.input, needs.major);
  const char* outer = name[0] == 'l' ? "m" : "n";
  const bool along_k = needs.major == Major::kK;
  switch (objection.kind) {
    case Objection::kInputType:
      return absl::StrFormat("takes %s inputs, and lhs is %s",
                             NameOf(candidate.spec->input.dtype),
                             NameOf(request.product.dtypes[kLhs]));
    case Objection::kPrecision:
      return "shortens f32 to TF32, and precision does not allow it";
    case Objection::kCluster:
      return absl::StrFormat(
          "has clusters of %d blocks, and max_multiprocessors is %d",
          candidate.spec->blueprint.cluster.Count(),
          request.max_multiprocessors);
    case Objection::kNoInputs:
      return "needs inputs to read, and k or alpha is 0";
    case Objection::kMajor:
      return absl::StrFormat("needs %s to have stride 1 along %s, not %d", name,
                             along_k ? "k" : outer, lines.element_stride);
    case Objection::kLineOrder:
      return absl::StrFormat(
          "needs %s to have a positive stride along %s, below 2 GiB", name,
          along_k ? outer : "k");
    case Objection::kLineStride:
      return absl::StrFormat(
          "needs %s to have a stride below %d bytes along %s", name,
          needs.stride_limit_bytes, along_k ? outer : "k");
    case Objection::kAlignment:
      return absl::StrFormat(
          "needs %s aligned to %d bytes, and its address and strides allow %d",
          name, needs.alignment,
          request.accesses.Of(objection.input, needs.major).vector_bytes);
    case Objection::kMap:
      return absl::StrFormat(
          "needs %s to fit a tensor map: lines apart, at most 3 batch axes, "
          "extents below 2^31 and positive strides below 2^40 bytes",
          name);
    default:
      return "accepts";
  }
}

}  // namespace weft::launch
