#include "weft/matmul/quantize/job.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "weft/matmul/launch/checks.h"
#include "weft/matmul/launch/overlap.h"
#include "weft/matmul/launch/region.h"
#include "weft/runtime/status.h"

namespace weft::quantize {
namespace {

using launch::Region;
using launch::Text;

absl::Status CheckTypes(const Job& job) {
  const DType in = job.in.dtype;
  if (in != DType::kF16 && in != DType::kBf16 && in != DType::kF32) {
    return Invalid("in is %s, and not f16, bf16 or f32", NameOf(in));
  }
  if (job.in.packing != Packing()) return Invalid("in is packed weights");
  if (BytesOf(job.out.dtype) != 1) {
    return Invalid("out is %s, and not an FP8 type or i8",
                   NameOf(job.out.dtype));
  }
  if (job.scales.dtype != DType::kF32) {
    return Invalid("%s is %s, and not f32", job.scales_name(),
                   NameOf(job.scales.dtype));
  }
  return absl::OkStatus();
}

std::string Text(Scale::Block block) {
  const auto text = [](int64_t extent) {
    return extent == Scale::kAll ? "kAll" : absl::StrCat(extent);
  };
  return absl::StrCat("{", text(block.rows), ", ", text(block.cols), "}");
}

absl::Status CheckBlock(const Job& job) {
  const auto [rows, cols] = job.block;
  if ((rows != 1 && rows != kBlockExtent && rows != Scale::kAll) ||
      (cols != kBlockExtent && cols != Scale::kAll)) {
    return Invalid(
        "block is %s: rows must be 1, 128 or kAll, and columns 128 or kAll",
        Text(job.block));
  }
  if (job.scales_are_given || rows == 1 ||
      (rows == kBlockExtent && cols == rows)) {
    return absl::OkStatus();
  }
  return absl::UnimplementedError(absl::StrCat(
      "block is ", Text(job.block),
      ", and scales are found only for {1, 128}, {1, kAll} and {128, 128}; "
      "QuantizeByScale takes given ones"));
}

int64_t BlocksAlong(int64_t extent, int64_t block) {
  if (block == Scale::kAll) return 1;
  return extent / block + (extent % block != 0 ? 1 : 0);
}

absl::Status CheckShapes(const Job& job) {
  if (!std::ranges::equal(job.out.shape, job.in.shape)) {
    return Invalid("out has shape %s, but in has %s", Text(job.out.shape),
                   Text(job.in.shape));
  }
  View wanted = job.in;
  const int rank = wanted.shape.rank();
  wanted.shape[rank - 2] = BlocksAlong(wanted.shape[rank - 2], job.block.rows);
  wanted.shape[rank - 1] = BlocksAlong(wanted.shape[rank - 1], job.block.cols);
  for (int back = 1; back <= kMaxRank; ++back) {
    const int64_t extent = job.scales.ExtentFromEnd(back);
    const bool broadcasts = job.scales_are_given && back > 2 && extent == 1;
    if (broadcasts || extent == wanted.ExtentFromEnd(back)) continue;
    return Invalid("%s has shape %s, but in %s has %s blocks of %s",
                   job.scales_name(), Text(job.scales.shape),
                   Text(job.in.shape), Text(wanted.shape), Text(job.block));
  }
  return absl::OkStatus();
}

absl::Status CheckWritten(const Region& written, const Region& other) {
  const View& view = written.view;
  if (launch::MayOverlapItself(view)) {
    return Invalid("%s has shape %s and strides %s, so it may overlap itself",
                   written.name, Text(view.shape), Text(view.strides));
  }
  return CheckApart(written, view.data, other, other.view.data);
}

absl::Status CheckMemory(const Job& job) {
  const Region in("in", job.in);
  const Region out("out", job.out);
  const Region scales(job.scales_name(), job.scales);
  for (const Region* region : {&in, &out, &scales}) {
    WEFT_RETURN_IF_ERROR(CheckAlignment(*region, region->view.data));
    WEFT_RETURN_IF_ERROR(CheckAddress(*region, region->view.data));
  }
  WEFT_RETURN_IF_ERROR(CheckWritten(out, in));
  WEFT_RETURN_IF_ERROR(CheckApart(out, job.out.data, scales, job.scales.data));
  return job.scales_are_given ? absl::OkStatus() : CheckWritten(scales, in);
}

}  // namespace

absl::Status Check(const Job& job) {
  WEFT_RETURN_IF_ERROR(launch::CheckView("in", job.in, 2));
  WEFT_RETURN_IF_ERROR(launch::CheckView("out", job.out, 2));
  WEFT_RETURN_IF_ERROR(launch::CheckView(job.scales_name(), job.scales, 0));
  WEFT_RETURN_IF_ERROR(CheckTypes(job));
  WEFT_RETURN_IF_ERROR(CheckBlock(job));
  WEFT_RETURN_IF_ERROR(CheckShapes(job));
  return job.out.empty() ? absl::OkStatus() : CheckMemory(job);
}

}  // namespace weft::quantize
