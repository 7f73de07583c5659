#include "weft/matmul/launch/binding.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "weft/matmul/launch/access.h"
#include "weft/matmul/launch/overlap.h"
#include "weft/matmul/launch/workspace.h"
#include "weft/runtime/status.h"

namespace weft::launch {
namespace {

static_assert(kMaxBatchRank <= kMaxBatchAxes);

// An input's next boxes continue its lines, so L2 may as well fetch ahead.
constexpr int kInputPromotionBytes = 128;

// A scalar whose term is absent is 0, wherever the caller keeps it.
ScalarArgument BindScalar(const Scalar& scalar, bool used) {
  return {.value = used ? scalar.value : 0, .dtype = scalar.dtype};
}

// The map that MappedView describes, but for its swizzle and promotion.
TensorMapSpec MapOf(const PointerView& view, Major major, Coord box) {
  const int bytes = BytesOf(view.dtype);
  const bool by_row = major == Major::kK;
  const int64_t pitch = bytes * view.StrideAcross(major);
  TensorMapSpec spec = {.base = view.data,
                        .element_bytes = bytes,
                        .rank = kMaxTensorMapRank,
                        .extents = {by_row ? view.cols : view.rows,
                                    by_row ? view.rows : view.cols, 1, 1, 1},
                        .stride_bytes = {bytes, pitch, pitch, pitch, pitch},
                        .box = {box.col, box.row, 1, 1, 1}};
  int next = 2;
  if (view.half != 0) {
    spec.extents = {view.cols, 2, view.half, 1, 1};
    spec.stride_bytes[1] = pitch * view.half;
    spec.box = {box.col, 2, box.row / 2, 1, 1};
    ++next;
  }
  for (int axis = 0; axis < view.batch.rank; ++axis) {
    const BatchLayout::Axis& batch = view.batch.axes[axis];
    if (batch.stride == 0) continue;
    spec.extents[next] = batch.extent.value();
    spec.stride_bytes[next++] = bytes * batch.stride;
  }
  return spec;
}

void BindView(const Product& product, Role role, Major major,
              PointerView& view) {
  const Lines lines = LinesOf(product, role, major);
  const bool by_row = major == Major::kK;
  view.dtype = product.dtypes[role];
  view.rows = product.rows(role).extent;
  view.cols = product.cols(role).extent;
  view.row_stride = by_row ? lines.line_stride : lines.element_stride;
  view.col_stride = by_row ? lines.element_stride : lines.line_stride;
  // Only what moves in vectors wants a stride where its extent is 1. The rest
  // broadcasts there, even to a block that lies past the edge.
  if (role > kOut) {
    view.row_stride = product.m.strides[role];
    view.col_stride = product.n.strides[role];
  }
  const OperandBatch batch = product.BatchOf(role);
  view.batch.rank = batch.rank;
  for (int axis = 0; axis < batch.rank; ++axis) {
    view.batch.axes[axis] = {Divisor(batch.extents[axis]), batch.strides[axis]};
  }
}

void BindSpan(PointerView& view) {
  View elements = {view.dtype,
                   nullptr,
                   {view.rows, view.cols},
                   {view.row_stride, view.col_stride}};
  for (int axis = 0; axis < view.batch.rank; ++axis) {
    if (view.batch.axes[axis].stride == 0) continue;
    elements.shape.Append(view.batch.axes[axis].extent.value());
    elements.strides.Append(view.batch.axes[axis].stride);
  }
  const ByteSpan span = SpanOf(elements).value_or(ByteSpan{});
  view.span_begin = span.begin / BytesOf(view.dtype);
  view.span_end = span.end / BytesOf(view.dtype);
}

}  // namespace

void BindInputView(const Product& product, Role input, const Spec& kernel,
                   PointerView& view) {
  const Operand& operand = kernel.OperandOf(SideOf(input));
  BindView(product, input, operand.major, view);
  view.half = product.HalfOf(input);
  if (operand.shifts) BindSpan(view);
}

void BindScale(const Product& product, Role input, ScaleView& view) {
  const Role role = ScaleOf(input);
  BindView(product, role, Major::kK, view);
  view.half = product.HalfOf(input);
  view.is_by_step = product.scale_blocks[input].is_by_step;
  view.shift = product.scale_blocks[input].shift;
  view.step_stride = product.k.strides[role];
}

GroupArguments BindGroups(const Groups& groups, const Product& product,
                          const Blueprint& blueprint) {
  const View& offsets = groups.offsets;
  const Along along = product.GroupedAlong();
  const Axis& cut =
      along == Along::kDepth ? product.k : product.rows(product.tokens());
  const auto places = [](const Axis& axis, int side) {
    return static_cast<int>(CeilDiv(axis.extent, side));
  };
  return {
      .along = along,
      .stride = offsets.StrideFromEnd(offsets.shape.rank()),
      .to_end = offsets.StrideFromEnd(1),
      .count = static_cast<int>(groups.count()),
      .extent = static_cast<int>(cut.extent),
      .places = {places(product.m, blueprint.block.m * blueprint.cluster.m),
                 places(product.n, blueprint.block.n * blueprint.cluster.n)}};
}

absl::Status BindInput(Device& device, const Spec& kernel, Side side,
                       const void* address, MappedArguments& arguments) {
  PointerView& view = side == Side::kLhs ? arguments.lhs : arguments.rhs;
  if (view.data == address) return absl::OkStatus();
  view.data = const_cast<void*>(address);
  const Operand& operand = kernel.OperandOf(side);
  if (operand.copy != Copy::kTensorMap ||
      (side == Side::kLhs && kernel.Decodes())) {
    return absl::OkStatus();
  }
  TensorMapSpec spec = MapOf(view, operand.major, kernel.BoxOf(side));
  spec.swizzle_bytes = operand.stage.swizzle_bytes;
  spec.l2_promotion_bytes = kInputPromotionBytes;
  TensorMap& map = side == Side::kLhs ? arguments.lhs_map : arguments.rhs_map;
  WEFT_ASSIGN_OR_RETURN(map, device.EncodeTensorMap(spec));
  return absl::OkStatus();
}

absl::Status BindOut(Device& device, const Product& product, const Spec& kernel,
                     void* address, MappedArguments& arguments) {
  EpilogueArguments& epilogue = arguments.epilogue;
  const Finish finish = FinishOf(product, kernel.OutMajor(),
                                 epilogue.activation, epilogue.acc.data);
  epilogue.is_packed = finish == Finish::kPlain ||
                       (finish == Finish::kFused && kernel.FusesPacked());
  if (epilogue.out.data == address) return absl::OkStatus();
  epilogue.out.data = address;
  const bool mapped = kernel.blueprint.writer == Writer::kTensorMap &&
                      product.gate == Gate::kNone;
  epilogue.out_is_packable =
      IsPackable(product, kernel.OutMajor(),
                 AccessOf(product, kOut, kernel.OutMajor(), address), mapped);
  if (!mapped || !epilogue.out_is_packable) return absl::OkStatus();
  const StageLayout strip = kernel.PackedStrip();
  TensorMapSpec spec = MapOf(epilogue.out, kernel.OutMajor(), strip.extent);
  spec.swizzle_bytes = strip.format.swizzle_bytes;
  WEFT_ASSIGN_OR_RETURN(arguments.out_map, device.EncodeTensorMap(spec));
  return absl::OkStatus();
}

void BindEpilogue(const Problem& problem, const Product& product,
                  Major out_major, EpilogueArguments& epilogue) {
  BindView(product, kOut, out_major, epilogue.out);
  if (product.used[kAcc]) BindView(product, kAcc, Major::kK, epilogue.acc);
  if (product.used[kBias]) BindView(product, kBias, Major::kK, epilogue.bias);
  epilogue.alpha = BindScalar(problem.alpha, product.used[kLhs]);
  epilogue.beta = BindScalar(problem.beta, product.used[kAcc]);
  epilogue.activation = problem.activation;
  epilogue.gating = {product.GatedAlong(), product.Half()};
}

RepackArguments RepackOf(Product product, Role input, const Repacked& copy) {
  const Major major = copy.major;
  // The kernel walks the copy's lines, and so only batch axes that move.
  const auto moving = std::remove_if(
      product.batch.begin(), product.batch.begin() + product.batch_rank,
      [&](const Axis& axis) { return axis.strides[input] == 0; });
  product.batch_rank = static_cast<int>(moving - product.batch.begin());
  const bool splits = copy.access.form == Form::kTerms;
  const int64_t row_items =
      copy.pitch_bytes / kWidestAccessBytes / (splits ? kTerms : 1);
  RepackArguments arguments = {
      .row_parts =
          Divisor(splits ? copy.length / (kTerms * kTermDepth) : row_items),
      .rows = Divisor(copy.lines),
      .items = product.batches() * copy.lines * row_items};
  PointerView& from = arguments.from;
  BindView(product, input, major, from);
  if (major == Major::kMn) {
    std::swap(from.rows, from.cols);
    std::swap(from.row_stride, from.col_stride);
  }
  if (product.packing.is_reordered) {
    arguments.order.depth = std::exchange(from.cols, copy.length);
  }
  return arguments;
}

void BindSums(const Product& product, int parts, PointerView& sums,
              ReduceArguments& reduce) {
  const int64_t batches = product.batches();
  const int64_t m = product.m.extent;
  const int64_t n = product.n.extent;
  sums.dtype = SumTypeOf(product);
  sums.rows = m;
  sums.cols = sums.row_stride = n;
  sums.col_stride = 1;
  sums.batch.rank = 1;
  sums.batch.axes[0] = {Divisor(batches * parts), m * n};

  const int64_t row_groups = CeilDiv(m, kReduceRows);
  reduce.part_elements = batches * m * n;
  reduce.parts = parts;
  reduce.cols = Divisor(n);
  reduce.row_groups = Divisor(row_groups);
  reduce.items = batches * row_groups * n;
}

}  // namespace weft::launch
