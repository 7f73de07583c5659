// The manual's samples of scales, gates, groups and fast f32. They are
// compiled, not run.

#include <cstdint>

#include "weft/matmul/matmul.h"

namespace snippets {

weft::Problem Scaled(const weft::E4m3* x, const weft::E4m3* w, weft::Bf16* y,
                     const float* x_scales, const float* w_scales, int m, int n,
                     int k) {
  const int k_blocks = (k + 127) / 128;
  const int n_blocks = (n + 127) / 128;
  const weft::Problem problem = {
      .lhs = weft::RowMajor(x, {m, k}),  // x is a const weft::E4m3*
      .rhs = weft::ColMajor(w, {k, n}),
      .out = weft::RowMajor(y, {m, n}),
      .lhs_scale =
          weft::Scale{weft::RowMajor(x_scales, {m, k_blocks}), {1, 128}},
      .rhs_scale = weft::Scale{weft::ColMajor(w_scales, {k_blocks, n_blocks}),
                               {128, 128}}};
  return problem;
}

weft::Problem Experts(const weft::Bf16* x, const weft::Bf16* w, weft::Bf16* y,
                      const int32_t* offsets, int experts, int m, int n,
                      int k) {
  // SwiGLU, with rows offsets[e] up to offsets[e + 1] going to expert e.
  const weft::Problem problem = {
      .lhs = weft::RowMajor(x, {m, k}),
      .rhs = weft::ColMajor(w, {experts, k, 2 * n}),
      .out = weft::RowMajor(y, {m, n}),
      .activation = weft::Activation::kSilu,
      .gate = weft::Gate::kStacked,
      .groups = weft::Groups{weft::RowMajor(offsets, {experts + 1})}};
  return problem;
}

absl::Status Fast(weft::Device& device, const weft::Problem& problem,
                  const weft::Buffer& scratch) {
  return weft::Matmul(
      device, problem,
      {.workspace = scratch, .precision = weft::Precision::kFastF32});
}

}  // namespace snippets
