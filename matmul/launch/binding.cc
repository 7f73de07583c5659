#include "weft/matmul/launch/binding.h"

#include <cstdint>

#include "weft/runtime/status.h"

namespace weft::launch {
namespace {

// An input's next boxes continue its lines, so L2 may as well fetch ahead.
constexpr int kInputPromotionBytes = 128;

void BindView(const Product& product, Role role, Major major,
              PointerView& view) {
  const Lines lines = LinesOf(product, role, major);
  const bool by_row = major == Major::kK;
  view.dtype = product.dtypes[role];
  view.rows = product.rows(role).extent;
  view.cols = product.cols(role).extent;
  view.row_stride = by_row ? lines.line_stride : lines.element_stride;
  view.col_stride = by_row ? lines.element_stride : lines.line_stride;
  view.span_end = 1;
  const auto extend_span = [&](int64_t extent, int64_t stride) {
    (stride < 0 ? view.span_begin : view.span_end) += (extent - 1) * stride;
  };
  extend_span(view.rows, view.row_stride);
  extend_span(view.cols, view.col_stride);
  const OperandBatch batch = product.BatchOf(role);
  view.batch.rank = batch.rank;
  for (int axis = 0; axis < batch.rank; ++axis) {
    view.batch.axes[axis] = {Divisor(batch.extents[axis]), batch.strides[axis]};
    extend_span(batch.extents[axis], batch.strides[axis]);
  }
}

// A scalar whose term is absent is 0, wherever the caller keeps it.
ScalarArgument BindScalar(const Scalar& scalar, bool used) {
  return {.value = used ? scalar.value : 0, .dtype = scalar.dtype};
}

// The map that MappedView describes, but for its swizzle and promotion.
TensorMapSpec MapOf(const PointerView& view, Major major, Coord box) {
  const int bytes = BytesOf(view.dtype);
  const bool by_row = major == Major::kK;
  const int64_t pitch = bytes * (by_row ? view.row_stride : view.col_stride);
  TensorMapSpec spec = {.base = view.data,
                        .element_bytes = bytes,
                        .rank = kMaxTensorMapRank,
                        .extents = {by_row ? view.cols : view.rows,
                                    by_row ? view.rows : view.cols, 1, 1, 1},
                        .stride_bytes = {bytes, pitch, pitch, pitch, pitch},
                        .box = {box.col, box.row, 1, 1, 1}};
  for (int axis = 0, next = 2; axis < view.batch.rank; ++axis) {
    const BatchLayout::Axis& batch = view.batch.axes[axis];
    if (batch.stride == 0) continue;
    spec.extents[next] = batch.extent.value();
    spec.stride_bytes[next++] = bytes * batch.stride;
  }
  return spec;
}

absl::Status BindInput(Device& device, const InputNeeds& needs,
                       const void* address, PointerView& view, TensorMap& map) {
  if (view.data == address) return absl::OkStatus();
  view.data = const_cast<void*>(address);
  if (!needs.mapped) return absl::OkStatus();
  TensorMapSpec spec = MapOf(view, needs.major, needs.box);
  spec.swizzle_bytes = needs.swizzle_bytes;
  spec.l2_promotion_bytes = kInputPromotionBytes;
  WEFT_ASSIGN_OR_RETURN(map, device.EncodeTensorMap(spec));
  return absl::OkStatus();
}

absl::Status BindOut(Device& device, const Product& product, const Spec& kernel,
                     void* address, MappedArguments& arguments) {
  EpilogueArguments& epilogue = arguments.epilogue;
  if (epilogue.out.data == address) return absl::OkStatus();
  epilogue.out.data = address;
  const bool mapped = kernel.blueprint.writer == Writer::kTensorMap;
  epilogue.out_is_packable =
      IsPackable(product, AccessOf(product, kOut, Major::kK, address), mapped);
  if (!mapped || !epilogue.out_is_packable) return absl::OkStatus();
  const StageLayout strip = kernel.PackedStrip();
  TensorMapSpec spec = MapOf(epilogue.out, Major::kK, strip.extent);
  spec.swizzle_bytes = strip.format.swizzle_bytes;
  WEFT_ASSIGN_OR_RETURN(arguments.out_map, device.EncodeTensorMap(spec));
  return absl::OkStatus();
}

}  // namespace

void BindLayout(const Problem& problem, const Product& product,
                const Choice& choice, MappedArguments& arguments) {
  const Candidate& candidate = *choice.candidate;
  EpilogueArguments& epilogue = arguments.epilogue;
  BindView(product, kLhs, candidate.inputs[kLhs].major, arguments.lhs);
  BindView(product, kRhs, candidate.inputs[kRhs].major, arguments.rhs);
  BindView(product, kOut, Major::kK, epilogue.out);
  if (product.used[kAcc]) BindView(product, kAcc, Major::kK, epilogue.acc);
  if (product.used[kBias]) BindView(product, kBias, Major::kK, epilogue.bias);
  epilogue.alpha = BindScalar(problem.alpha, product.used[kLhs]);
  arguments.gate = epilogue.alpha;
  epilogue.beta = BindScalar(problem.beta, product.used[kAcc]);
  epilogue.activation = problem.activation;
  arguments.order = candidate.model.Order(choice.estimate);
}

absl::Status BindPointers(Device& device, const Request& request,
                          const Candidate& candidate, const Pointers& pointers,
                          MappedArguments& arguments) {
  const Addresses at = AddressesOf(request.product, pointers);
  for (const Role input : {kLhs, kRhs}) {
    if (AlignmentOf(at[input]) >= candidate.inputs[input].alignment) continue;
    return Invalid(
        "%s is at %p, and this plan's kernel needs it aligned to %d bytes; a "
        "plan made with this pointer will take it",
        request.NameOf(input), at[input], candidate.inputs[input].alignment);
  }
  EpilogueArguments& epilogue = arguments.epilogue;
  epilogue.acc.data = const_cast<void*>(at[kAcc]);
  epilogue.bias.data = const_cast<void*>(at[kBias]);
  if (request.alpha_on_device) {
    arguments.gate.pointer = epilogue.alpha.pointer = pointers.alpha;
  }
  if (request.beta_on_device) epilogue.beta.pointer = pointers.beta;
  WEFT_RETURN_IF_ERROR(BindInput(device, candidate.inputs[kLhs], at[kLhs],
                                 arguments.lhs, arguments.lhs_map));
  WEFT_RETURN_IF_ERROR(BindInput(device, candidate.inputs[kRhs], at[kRhs],
                                 arguments.rhs, arguments.rhs_map));
  return BindOut(device, request.product, *candidate.spec, pointers.out,
                 arguments);
}

}  // namespace weft::launch
