#include "weft/matmul/launch/view_checks.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/launch/overlap.h"
#include "weft/runtime/status.h"

namespace weft::launch {
namespace {

int64_t BlocksAlong(int64_t extent, int64_t block) {
  return block == Scale::kAll ? 1 : CeilDiv(extent, block);
}

}  // namespace

absl::Status CheckView(const char* name, const View& view, int min_rank) {
  if (view.packing != Packing()) {
    return Invalid(
        "%s is packed weights, which only the rhs of a product may be", name);
  }
  if (static_cast<size_t>(view.dtype) >= std::size(kDTypeNames)) {
    return Invalid("%s has dtype %d, which is no DType", name,
                   static_cast<int>(view.dtype));
  }
  const int rank = view.shape.rank();
  if (rank < min_rank || rank > kMaxRank) {
    return Invalid("%s has rank %d, not from %d to %d", name, rank, min_rank,
                   kMaxRank);
  }
  if (view.strides.rank() != rank) {
    return Invalid("%s has shape %s but %d strides", name, Text(view.shape),
                   view.strides.rank());
  }
  if (std::ranges::any_of(view.shape, [](int64_t size) { return size < 0; })) {
    return Invalid("%s has shape %s, with a negative extent", name,
                   Text(view.shape));
  }
  if (!SpanOf(view)) {
    return Invalid(
        "%s has shape %s and strides %s, which overflow the limit of 2^60 "
        "elements or bytes",
        name, Text(view.shape), Text(view.strides));
  }
  return absl::OkStatus();
}

absl::Status CheckBroadcast(const char* name, const View& view, const View& out,
                            int skipped) {
  for (int back = skipped + 1; back <= view.shape.rank(); ++back) {
    const int64_t extent = view.ExtentFromEnd(back);
    if (extent != 1 && extent != out.ExtentFromEnd(back)) {
      return Invalid(
          "%s has shape %s, whose axis %d does not broadcast to out's %s", name,
          Text(view.shape), view.shape.rank() - back, Text(out.shape));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckWritable(const char* name, const View& view) {
  if (view.empty() || !MayOverlapItself(view)) return absl::OkStatus();
  return Invalid("%s has shape %s and strides %s, so it may overlap itself",
                 name, Text(view.shape), Text(view.strides));
}

absl::Status CheckScales(const char* name, const View& values,
                         Scale::Block block, const char* input_name,
                         const View& input, bool depth_is_last) {
  if (values.dtype != DType::kF32) {
    return Invalid("%s is %s, and not f32", name, NameOf(values.dtype));
  }
  const auto is_wide = [](int64_t extent) {
    return extent == kScaleBlock || extent == Scale::kAll;
  };
  const int64_t across = depth_is_last ? block.rows : block.cols;
  if (!is_wide(depth_is_last ? block.cols : block.rows) ||
      (across != 1 && !is_wide(across))) {
    return Invalid(
        "%s's block is %s: along k it must be 128 or kAll, and along %s 1, 128 "
        "or kAll",
        name, Text(block), depth_is_last ? "m" : "n");
  }
  const Extents wanted = {BlocksAlong(input.ExtentFromEnd(2), block.rows),
                          BlocksAlong(input.ExtentFromEnd(1), block.cols)};
  if (values.ExtentFromEnd(2) != wanted[0] ||
      values.ExtentFromEnd(1) != wanted[1]) {
    return Invalid("%s has shape %s, but %s %s has %s blocks of %s", name,
                   Text(values.shape), input_name, Text(input.shape),
                   Text(wanted), Text(block));
  }
  return absl::OkStatus();
}

std::string Text(const Extents& extents) {
  return absl::StrCat("[", absl::StrJoin(extents, ", "), "]");
}

std::string Text(Scale::Block block) {
  const auto text = [](int64_t extent) {
    return extent == Scale::kAll ? "kAll" : absl::StrCat(extent);
  };
  return absl::StrCat("{", text(block.rows), ", ", text(block.cols), "}");
}

}  // namespace weft::launch
