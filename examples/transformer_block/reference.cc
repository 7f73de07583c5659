#include "weft/examples/transformer_block/reference.h"

#include <algorithm>
#include <cmath>

#include "weft/platform/convert.h"

namespace transformer {
namespace {

Row Normalized(const Row& x) { return x / std::sqrt((x * x).sum() / kHidden); }

template <int kIn, int kOut>
Row Apply(const Layer<kIn, kOut>& layer, const Row& in) {
  Row out(kOut);
  for (int i = 0; i < kOut; ++i) {
    out[i] = layer.bias[i];
    for (int k = 0; k < kIn; ++k) {
      out[i] += in[k] * weft::ToDouble(layer.weight[i][k]);
    }
  }
  return out;
}

// What the newest token takes from itself and from those before it.
Row Attend(const std::vector<Row>& qkv) {
  Row heads(kHidden);
  for (int first = 0; first < kHidden; first += kHeadSize) {
    const auto part = [&](int index) {
      return std::slice(index * kHidden + first, kHeadSize, 1);
    };
    const Row query = qkv.back()[part(0)];
    Row mixed(kHeadSize);
    double total = 0;
    for (const Row& token : qkv) {
      const double weight =
          std::exp((query * token[part(1)]).sum() / std::sqrt(kHeadSize));
      mixed += weight * token[part(2)];
      total += weight;
    }
    heads[part(0)] = mixed / total;
  }
  return heads;
}

}  // namespace

std::vector<Row> ReferenceBlock(const Tensors& tensors) {
  std::vector<Row> qkv, outputs;
  for (const auto& input : tensors.residual) {
    Row x(kHidden);
    std::ranges::copy(input, std::begin(x));
    qkv.push_back(Apply(tensors.to_qkv, Normalized(x)));
    x += Apply(tensors.from_heads, Attend(qkv));

    const Row both = Apply(tensors.to_gate_and_up, Normalized(x));
    const Row gate = both[std::slice(0, kInner, 1)];
    const Row up = both[std::slice(kInner, kInner, 1)];
    x += Apply(tensors.down, gate / (1.0 + std::exp(-gate)) * up);
    outputs.push_back(x);
  }
  return outputs;
}

}  // namespace transformer
