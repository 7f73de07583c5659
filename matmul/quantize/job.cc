#include "weft/matmul/quantize/job.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "weft/matmul/launch/region.h"
#include "weft/matmul/launch/view_checks.h"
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

  if (BytesOf(job.out.dtype) != 1) {
    return Invalid("out is %s, and not an FP8 type or i8",
                   NameOf(job.out.dtype));
  }
  return absl::OkStatus();
}

absl::Status CheckBlock(const Job& job) {
  const auto [rows, cols] = job.block;
  if (job.scales_are_given || rows == 1 ||
      (rows == kScaleBlock && cols == rows)) {
    return absl::OkStatus();
  }
  return absl::UnimplementedError(absl::StrCat(
      "block is ", Text(job.block),
      ", and scales are found only for {1, 128}, {1, kAll} and {128, 128}; "
      "QuantizeByScale takes given ones"));
}

absl::Status CheckShapes(const Job& job) {
  if (!std::ranges::equal(job.out.shape, job.in.shape)) {
    return Invalid("out has shape %s, but in has %s", Text(job.out.shape),
                   Text(job.in.shape));
  }
  for (int back = 3; back <= kMaxRank; ++back) {
    const int64_t extent = job.scales.ExtentFromEnd(back);
    if (extent == job.in.ExtentFromEnd(back) ||
        (job.scales_are_given && extent == 1)) {
      continue;
    }
    return Invalid("%s has shape %s, whose batch axes are not those of in %s",
                   job.scales_name(), Text(job.scales.shape),
                   Text(job.in.shape));
  }
  return absl::OkStatus();
}

absl::Status CheckWritten(const Region& written, const Region& other) {
  const View& view = written.view;
  WEFT_RETURN_IF_ERROR(launch::CheckWritable(written.name, view));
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
  WEFT_RETURN_IF_ERROR(launch::CheckScales(job.scales_name(), job.scales,
                                           job.block, "in", job.in,
                                           /*depth_is_last=*/true));
  WEFT_RETURN_IF_ERROR(CheckBlock(job));
  WEFT_RETURN_IF_ERROR(CheckShapes(job));
  return job.out.empty() ? absl::OkStatus() : CheckMemory(job);
}

}  // namespace weft::quantize
