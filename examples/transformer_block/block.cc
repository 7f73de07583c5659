// The block's six products. Biases, the mask, SwiGLU and both residual sums are
// fused into them, and heads are split and joined by strides alone. The steps
// that are not products run on the host here; a model has kernels for those.

#include "weft/examples/transformer_block/block.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "weft/matmul/matmul.h"
#include "weft/platform/convert.h"
#include "weft/runtime/status.h"

namespace transformer {
namespace {

using weft::Bf16;
using weft::Convert;

absl::Status OnHost(weft::Device& device, Tensors& there,
                    void (*step)(Tensors&)) {
  const auto host = std::make_unique<Tensors>();
  WEFT_RETURN_IF_ERROR(device.CopyToHost(host.get(), &there, sizeof there));
  step(*host);
  return device.CopyToDevice(&there, host.get(), sizeof there);
}

void Normalize(Tensors& t) {
  for (int token = 0; token < kTokens; ++token) {
    double squares = 0;
    for (const double value : t.residual[token]) squares += value * value;
    std::ranges::transform(t.residual[token], t.normed[token], [&](double x) {
      return Convert<Bf16>(x / std::sqrt(squares / kHidden));
    });
  }
}

void Softmax(Tensors& t) {
  for (int head = 0; head < kHeads; ++head) {
    for (int token = 0; token < kTokens; ++token) {
      const auto& scores = t.scores[head][token];
      const double most = std::ranges::max(scores);
      double total = 0;
      for (const double score : scores) total += std::exp(score - most);
      std::ranges::transform(scores, t.attention[head][token], [&](double x) {
        return Convert<Bf16>(std::exp(x - most) / total);
      });
    }
  }
}

// out = in * weight + bias
template <int kIn, int kFeatures, int kOut, class Out>
weft::Problem Linear(const Layer<kIn, kFeatures>& layer,
                     const Bf16 (&in)[kTokens][kIn],
                     Out (&out)[kTokens][kOut]) {
  return {.lhs = weft::RowMajor(in[0], {kTokens, kIn}),
          .rhs = weft::ColMajor(layer.weight[0], {kIn, kFeatures}),
          .out = weft::RowMajor(out[0], {kTokens, kOut}),
          .bias = weft::RowMajor(layer.bias, {kFeatures})};
}

weft::Problem AddedToOut(weft::Problem problem) {
  problem.acc = problem.out;
  return problem;
}

// Each head's columns of a matrix with `pitch` columns, as a batch.
weft::MutableView ByHead(Bf16* first, int pitch) {
  return weft::Strided(weft::DType::kBf16, first, {kHeads, kTokens, kHeadSize},
                       {kHeadSize, pitch, 1});
}

weft::View Transposed(weft::View batch) {
  std::swap(batch.shape[1], batch.shape[2]);
  std::swap(batch.strides[1], batch.strides[2]);
  return batch;
}

absl::Status Attend(weft::Device& device, Tensors& t) {
  const weft::View queries = ByHead(&t.qkv[0][0], 3 * kHidden);
  const weft::View keys = ByHead(&t.qkv[0][kHidden], 3 * kHidden);
  const weft::View values = ByHead(&t.qkv[0][2 * kHidden], 3 * kHidden);
  const weft::Extents squares = {kHeads, kTokens, kTokens};

  WEFT_RETURN_IF_ERROR(OnHost(device, t, Normalize));
  WEFT_RETURN_IF_ERROR(Matmul(device, Linear(t.to_qkv, t.normed, t.qkv)));
  WEFT_RETURN_IF_ERROR(
      Matmul(device, {.lhs = queries,
                      .rhs = Transposed(keys),
                      .out = weft::RowMajor(t.scores[0][0], squares),
                      .acc = weft::RowMajor(t.mask[0], {kTokens, kTokens}),
                      .alpha = 1 / std::sqrt(kHeadSize)}));
  WEFT_RETURN_IF_ERROR(OnHost(device, t, Softmax));
  WEFT_RETURN_IF_ERROR(
      Matmul(device, {.lhs = weft::RowMajor(t.attention[0][0], squares),
                      .rhs = values,
                      .out = ByHead(t.heads[0], kHidden)}));
  return Matmul(device, AddedToOut(Linear(t.from_heads, t.heads, t.residual)));
}

absl::Status FeedForward(weft::Device& device, Tensors& t) {
  weft::Problem gated = Linear(t.to_gate_and_up, t.normed, t.inner);
  gated.activation = weft::Activation::kSilu;
  gated.gate = weft::Gate::kStacked;

  WEFT_RETURN_IF_ERROR(OnHost(device, t, Normalize));
  WEFT_RETURN_IF_ERROR(Matmul(device, gated));
  return Matmul(device, AddedToOut(Linear(t.down, t.inner, t.residual)));
}

}  // namespace

absl::Status RunBlock(weft::Device& device, Tensors& tensors) {
  WEFT_RETURN_IF_ERROR(Attend(device, tensors));
  return FeedForward(device, tensors);
}

}  // namespace transformer
