#include "weft/matmul/launch/objection.h"

#include <string>

#include "absl/strings/str_format.h"

namespace weft::launch {
namespace {

// Whether every partition's columns, or each half of them, share one scale.
bool SharesColumnScale(const Spec& spec, const Product& product, Role input) {
  const ScaleBlocks& blocks = product.scale_blocks[input];
  if (!blocks.is_by_step) return true;
  if (blocks.shift == 0) return blocks.is_shared;
  return product.GroupedAlong() != Product::RowsOf(input) &&
         product.HalfOf(input) % (spec.PartitionShape().n / 2) == 0;
}

// Whatever the routing.
double MostPlaces(const Spec& spec, const Product& product, bool swapped) {
  const auto groups = static_cast<double>(product.batches());
  double places = product.GroupedAlong() == Along::kDepth ? groups : 1;
  for (const Role input : {kLhs, kRhs}) {
    const Shape block = spec.blueprint.block;
    const int side = Swapped(input, swapped) == kLhs ? block.m : block.n;
    const auto rows = static_cast<double>(product.rows(input).extent);
    places *= product.GroupedAlong() == Product::RowsOf(input)
                  ? Min(rows, rows / side + groups)
                  : rows / side + 1;
  }
  return places;
}

// "bf16", or "bf16 by int4 weights".
std::string TypeText(DType input, WeightFormat weights) {
  return weights == WeightFormat::kNone
             ? absl::StrFormat("%s inputs", NameOf(input))
             : absl::StrFormat("%s by %s weights", NameOf(input),
                               NameOf(weights));
}

std::string FormText(const InputNeeds& needs, const char* name) {
  if (needs.form == Form::kTerms) {
    return absl::StrFormat("needs a workspace to split %s in", name);
  }
  if (needs.form == Form::kSlabs) {
    return absl::StrFormat("needs %s to be packed weights", name);
  }
  return name[0] == 'r' ? "needs packed weights to be its own lhs"
                        : "needs a workspace, and one matrix of weights, to "
                          "put lhs in their order of k";
}

}  // namespace

Objection ObjectionOf(const Candidate& candidate, const Product& product,
                      bool swapped) {
  const Spec& spec = *candidate.spec;
  const Role columns = Swapped(kRhs, swapped);
  if (spec.blueprint.promotion == Promotion::kByBlock &&
      !SharesColumnScale(spec, product, columns)) {
    return {Objection::kColumnScales, columns};
  }
  if (product.gate != Gate::kNone &&
      spec.blueprint.tile == TileKind::kWarpVector) {
    return {Objection::kGate};
  }
  if (product.groups && MostPlaces(spec, product, swapped) >= 1 << 30) {
    return {Objection::kGroups};
  }
  return {};
}

std::string Text(Objection objection, const Candidate& candidate,
                 const Request& request, bool swapped) {
  const InputNeeds& needs = candidate.inputs[Swapped(objection.input, swapped)];
  const char* name = request.product.NameOf(objection.input);
  const Lines lines = LinesOf(request.product, objection.input, needs.major);
  const char* outer = name[0] == 'l' ? "m" : "n";
  const bool along_k = needs.major == Major::kK;
  switch (objection.kind) {
    case Objection::kInputType:
      return absl::StrFormat("takes %s, and not %s",
                             TypeText(candidate.spec->CallerType(),
                                      candidate.spec->blueprint.weights),
                             TypeText(request.product.dtypes[kLhs],
                                      request.product.packing.format));
    case Objection::kTerms:
      return "splits f32 into terms, which needs Precision::kFastF32, a k of "
             "128 or more, and no groups along k";
    case Objection::kStepScales:
      return candidate.spec->ScalesSteps()
                 ? "sums i8 in f32, which only block scales call for"
                 : "takes no block scales";
    case Objection::kColumnScales:
      return absl::StrFormat(
          "needs each of its blocks to lie within one block of %s_scale along "
          "%s",
          name, outer);
    case Objection::kGate:
      return "has no room to pair a gate with its partner";
    case Objection::kGroups:
      return "could cut these groups into 2^30 blocks or more";
    case Objection::kForm:
      return FormText(needs, name);
    case Objection::kPairs:
      return "needs stacked weights to run along k, aligned, with halves less "
             "than 1 GiB apart";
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
      return "cannot split k as the tactic asks, with this workspace, gate, "
             "groups and multiprocessors";
    default:
      return "accepts";
  }
}

}  // namespace weft::launch
