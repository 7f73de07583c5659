// The weights and activations of one small decoder block. They are one struct,
// so that a single copy moves them all.

#ifndef WEFT_EXAMPLES_TRANSFORMER_BLOCK_TENSORS_H_
#define WEFT_EXAMPLES_TRANSFORMER_BLOCK_TENSORS_H_

#include "weft/platform/numeric.h"

namespace transformer {

inline constexpr int kTokens = 40;
inline constexpr int kHeads = 4;
inline constexpr int kHeadSize = 32;
inline constexpr int kHidden = kHeads * kHeadSize;
inline constexpr int kInner = 352;

// As checkpoints store it: one output feature after another.
template <int kIn, int kOut>
struct Layer {
  weft::Bf16 weight[kOut][kIn];
  float bias[kOut];
};

struct Tensors {
  Layer<kHidden, 3 * kHidden> to_qkv;
  Layer<kHidden, kHidden> from_heads;
  Layer<kHidden, 2 * kInner> to_gate_and_up;
  Layer<kInner, kHidden> down;
  float mask[kTokens][kTokens];  // Minus infinity where a token may not look.

  float residual[kTokens][kHidden];  // The block's input, and then its output.
  weft::Bf16 normed[kTokens][kHidden];
  weft::Bf16 qkv[kTokens][3 * kHidden];
  float scores[kHeads][kTokens][kTokens];
  weft::Bf16 attention[kHeads][kTokens][kTokens];
  weft::Bf16 heads[kTokens][kHidden];
  weft::Bf16 inner[kTokens][kInner];
};

}  // namespace transformer

#endif  // WEFT_EXAMPLES_TRANSFORMER_BLOCK_TENSORS_H_
