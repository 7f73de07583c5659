#include "weft/matmul/launch/tuning_key.h"

#include <charconv>
#include <cstdint>
#include <iterator>
#include <string_view>

namespace weft::launch {

TuningKey::TuningKey(const Request& request, bool has_workspace) {
  constexpr const char* kWritings[] = {":packed",   ":peeled", ":fused",
                                       ":elements", ":runs",   ":scattered"};
  static_assert(std::size(kWritings) ==
                static_cast<int>(Writing::kScattered) + 1);
  const Product& product = request.product;
  const DType input = product.dtypes[kLhs];
  const bool tf32 =
      input == DType::kF32 && request.precision == Precision::kTf32;
  Append(tf32 ? "tf32" : NameOf(input));
  AppendFeatures(request);
  Append(" ", product.m.extent);
  Append("x", product.n.extent);
  Append("x", product.k.extent);
  Append(" batch=", product.batches());
  AppendInput(request, kLhs);
  AppendInput(request, kRhs);
  Append(" out=");
  Append(NameOf(product.dtypes[kOut]));
  Append(kWritings[static_cast<int>(request.writing)]);
  Append(" limit=", request.max_multiprocessors);
  Append(has_workspace ? " workspace=yes" : " workspace=no");
}

// Nothing for a plain product, and "+int4g128+stacked+rows" for one with packed
// weights, a gate and groups.
void TuningKey::AppendFeatures(const Request& request) {
  const Product& product = request.product;
  if (product.dtypes[kLhs] == DType::kF32 &&
      request.precision == Precision::kFastF32) {
    Append("+fast");
  }
  if (product.is_packed()) {
    Append("+");
    Append(NameOf(product.packing.format));
    Append(product.packing.is_reordered ? "o" : "g", product.packing.group);
  }
  for (const Role input : {kLhs, kRhs}) {
    if (!product.used[ScaleOf(input)]) continue;
    const ScaleBlocks& blocks = product.scale_blocks[input];
    Append(input == kLhs ? "+l" : "+r");
    Append(blocks.is_shared ? "shared" : "each");
    if (blocks.is_by_step) Append("128");
  }
  if (product.gate != Gate::kNone) {
    Append(product.gate == Gate::kStacked ? "+stacked" : "+interleaved");
  }
  if (product.groups) {
    Append(product.groups == Groups::Along::kRows ? "+rows" : "+depth");
  }
  // Each of those belongs to one of the caller's inputs.
  if (product.transposed &&
      (product.is_packed() || product.gate != Gate::kNone || product.groups)) {
    Append("+transposed");
  }
}

void TuningKey::Append(std::string_view word) {
  size_ += static_cast<int>(word.copy(text_ + size_, sizeof(text_) - size_));
}

void TuningKey::Append(std::string_view label, int64_t number) {
  Append(label);
  size_ = static_cast<int>(
      std::to_chars(text_ + size_, std::end(text_), number).ptr - text_);
}

// "lhs=1:k16m8192" is one matrix whose lines run along k, are aligned to 16
// bytes, fit a tensor map and lie 8192 bytes apart.
void TuningKey::AppendInput(const Request& request, Role input) {
  Append(input == kLhs ? " lhs=" : " rhs=", request.product.MatricesOf(input));
  for (const Major major : {Major::kK, Major::kMn}) {
    const Access& access = request.accesses.Of(input, major);
    if (!access.contiguous) continue;
    Append(major == Major::kK ? ":k" : ":r", access.vector_bytes);
    Append(access.mappable ? "m" : "p", access.line_stride_bytes);
  }
}

}  // namespace weft::launch
