#include "weft/matmul/launch/objection.h"

#include <string>

#include "absl/strings/str_format.h"

namespace weft::launch {

std::string Text(Objection objection, const Candidate& candidate,
                 const Request& request, bool swapped) {
  const InputNeeds& needs = candidate.inputs[Swapped(objection.input, swapped)];
  const char* name = request.product.NameOf(objection.input);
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
    case Objection::kTactic:
      return "cannot split k as the tactic asks, with this workspace and "
             "these multiprocessors";
    default:
      return "accepts";
  }
}

}  // namespace weft::launch
