#include "weft/bench/baseline/calls.h"

#include <cstddef>
#include <numeric>
#include <utility>

#include "weft/bench/check/inputs.h"
#include "weft/bench/check/workload.h"
#include "weft/bench/input/routing.h"
#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

// The rows of lhs that one matrix of rhs multiplies.
struct Share {
  int64_t matrix = 0;
  int64_t first_row = 0;
  int64_t rows = 0;
};

std::vector<Share> SharesOf(const Product& product) {
  if (!product.grouped()) return {{.rows = product.m}};
  const std::vector<int32_t> offsets = Route(product.batch, product.m);
  std::vector<Share> shares;
  for (int64_t expert = 0; expert < product.batch; ++expert) {
    const int64_t rows = offsets[expert + 1] - offsets[expert];
    if (rows > 0) shares.push_back({expert, offsets[expert], rows});
  }
  return shares;
}

// Each call's scales are laid out for its own rows.
absl::Status AddScales(Device& device, const Product& product,
                       const std::vector<Share>& shares, Calls& cut) {
  if (product.batch > 1 && !product.grouped()) {
    return Invalid("the peer has no scales for each matrix of a batch");
  }
  if (LayoutText(product) != "nt") {
    return Invalid("the peer takes scaled inputs only in the layout nt");
  }
  const auto keep =
      [&](const std::vector<float>& values) -> absl::StatusOr<const float*> {
    WEFT_ASSIGN_OR_RETURN(cut.scales.emplace_back(), Upload(device, values));
    return static_cast<const float*>(cut.scales.back().data());
  };
  const Operand lhs(product, Side::kLhs), rhs(product, Side::kRhs);
  for (size_t index = 0; index < shares.size(); ++index) {
    const auto [matrix, first_row, rows] = shares[index];
    PeerCall& call = cut.calls[index];
    WEFT_ASSIGN_OR_RETURN(call.lhs_scale, keep(lhs.Scales(0, first_row, rows)));
    WEFT_ASSIGN_OR_RETURN(call.rhs_scale,
                          keep(rhs.Scales(matrix, 0, product.n)));
    if (product.scaling != Scaling::kBlock) continue;
    call.product.m = RoundUp(rows, kBlockScaledRows);
    cut.is_padded |= call.product.m != rows;
  }
  return absl::OkStatus();
}

}  // namespace

Pointers Calls::At(size_t call, const Pointers& whole) const {
  const Offsets& at = offsets[call];
  return {.lhs = static_cast<const std::byte*>(whole.lhs) + at.lhs_bytes,
          .rhs = static_cast<const std::byte*>(whole.rhs) + at.rhs_bytes,
          .out = static_cast<std::byte*>(whole.out) + at.out_bytes};
}

absl::StatusOr<Calls> CutIntoCalls(Device& device, const Product& product) {
  const std::vector<Share> shares = SharesOf(product);
  const int64_t line_bytes = product.k * BytesOf(product.dtype);
  Calls cut;
  for (const auto [matrix, first_row, rows] : shares) {
    const Calls::Offsets at = {
        first_row * line_bytes, matrix * product.n * line_bytes,
        first_row * product.n * BytesOf(OutputType(product))};
    cut.offsets.push_back(at);
    cut.calls.push_back(
        {.product = {.batch = product.grouped() ? 1 : product.batch,
                     .m = rows,
                     .n = product.n,
                     .k = product.k,
                     .trans_a = product.trans_a,
                     .trans_b = product.trans_b,
                     .dtype = product.dtype,
                     .scaling = product.scaling},
         .alignment_bytes = static_cast<int>(
             std::gcd(at.lhs_bytes | at.rhs_bytes | at.out_bytes, 256))});
  }
  if (product.scaled()) {
    WEFT_RETURN_IF_ERROR(AddScales(device, product, shares, cut));
  }
  return cut;
}

}  // namespace weft::bench
