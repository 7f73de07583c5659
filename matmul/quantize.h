// Quantizes activations into the 8-bit lhs and scales that a product takes:
//
//   const weft::Quantization quantization = {
//       .in = weft::RowMajor(x, {tokens, hidden}),
//       .out = weft::RowMajor(codes, {tokens, hidden}),
//       .scales = weft::RowMajor(scales, {tokens, hidden / 128}),
//       .block = {1, 128}};
//   absl::Status status = weft::Quantize(device, quantization);
//
// Like Matmul, a call only queues work, and a bad call names the argument at
// fault and writes nothing.

#ifndef WEFT_MATMUL_QUANTIZE_H_
#define WEFT_MATMUL_QUANTIZE_H_

#include "absl/status/status.h"
#include "weft/matmul/problem.h"
#include "weft/matmul/view.h"
#include "weft/runtime/device.h"

namespace weft {

// For each block, in f32:
//
//   scale = max(largest magnitude in the block / largest value of out, 2^-126)
//   out = in * (1 / scale), rounded to nearest even and saturated
//
// i8 runs from -127 to 127, and -128 stands for NaN. A block with a NaN or an
// infinity gets that as its scale, so that it reaches the product.
struct Quantization {
  // What Problem::lhs_scale takes.
  Scale scale() const { return {scales, block}; }

  View in;             // [..., m, k] of f16, bf16 or f32.
  MutableView out;     // The same shape, of an FP8 type or i8.
  MutableView scales;  // f32: [..., blocks along m, blocks along k].
  Scale::Block block;  // {1, 128}, {1, Scale::kAll} or {128, 128}.
};

// The same, by scales that are given. They are read when the kernel runs.
struct StaticQuantization {
  View in;
  MutableView out;
  Scale scale;  // Any that Problem::lhs_scale takes.
};

// As in Options.
struct QuantizeOptions {
  Stream stream;
  int max_multiprocessors = 0;
  bool dependent_launch = false;
  bool check_pointers = false;
};

absl::Status Quantize(Device& device, const Quantization& quantization,
                      const QuantizeOptions& options = {});

absl::Status QuantizeByScale(Device& device,
                             const StaticQuantization& quantization,
                             const QuantizeOptions& options = {});

}  // namespace weft

#endif  // WEFT_MATMUL_QUANTIZE_H_
