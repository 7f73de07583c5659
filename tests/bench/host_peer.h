// A stand-in for the vendor's library, which multiplies on the host as the
// manuals of BLAS and cuBLASLt define it, and refuses what they forbid.

#ifndef WEFT_TESTS_BENCH_HOST_PEER_H_
#define WEFT_TESTS_BENCH_HOST_PEER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "weft/bench/peer/column_major.h"
#include "weft/bench/peer/peer.h"
#include "weft/platform/convert.h"
#include "weft/runtime/status.h"

namespace weft::bench {

class HostPeer final : public Peer {
 public:
  explicit HostPeer(Device& device) : device_(device) {}

  std::string name() const override { return "Blas"; }
  DType scaled_type() const override { return DType::kE4m3; }

  absl::StatusOr<std::vector<PeerChoice>> Suggest(
      const PeerCall& call, Stream /*stream*/,
      Workspace /*workspace*/) override {
    const PeerChoice refusing = {
        "refusing", [](const Pointers&) { return Invalid("not supported"); }};
    std::vector<PeerChoice> choices = {refusing};
    if (refuses) return choices;
    for (const std::string choice : {"first", "best"}) {
      choices.push_back({choice, [=, this](const Pointers& at) {
                           return Multiply(choice, call, at);
                         }});
    }
    return choices;
  }

  absl::StatusOr<PeerChoice> Group(absl::Span<const PeerCall> span,
                                   Stream /*stream*/,
                                   Workspace /*workspace*/) override {
    if (BytesOf(span.front().product.dtype) == 1) {
      return Invalid("no grouped FP8");
    }
    return PeerChoice{
        "grouped", [this, calls = std::vector(span.begin(), span.end())](
                       const Pointers& arrays) {
          for (size_t index = 0; index < calls.size(); ++index) {
            WEFT_RETURN_IF_ERROR(Multiply(
                "grouped", calls[index],
                {PointerAt(arrays.lhs, index), PointerAt(arrays.rhs, index),
                 PointerAt(arrays.out, index)}));
          }
          return absl::OkStatus();
        }};
  }

  bool refuses = false;
  // Sees each launch by its choice's name. It may spoil the call, or return
  // false to drop it.
  std::function<bool(const std::string& choice, PeerCall& call)> on_launch;

 private:
  void* PointerAt(const void* array, size_t index) {
    void* pointer = nullptr;
    status_.Update(device_.CopyToHost(
        &pointer, static_cast<void* const*>(array) + index, sizeof(pointer)));
    return pointer;
  }

  std::vector<double> Read(DType dtype, const void* data, int64_t count) {
    std::vector<std::byte> bytes(count * BytesOf(dtype));
    status_.Update(device_.CopyToHost(bytes.data(), data, std::ssize(bytes)));
    std::vector<double> values(count);
    for (int64_t at = 0; at < count; ++at) {
      values[at] = ReadElement(dtype, &bytes[at * BytesOf(dtype)]);
    }
    return values;
  }

  // Returns op(A) or op(B)' with its scales, as [batch][outer][k].
  std::vector<double> Input(const PeerCall& call, const Pointers& at,
                            bool is_a) {
    const Product& product = call.product;
    const BlasProduct blas = InColumnMajor(product);
    const int64_t outer = is_a ? blas.c.rows : blas.c.columns, k = product.k;
    const int64_t blocks = (k + 127) / 128, blocks_4 = (blocks + 3) / 4 * 4;
    const auto scale_index = [&](int64_t line, int64_t depth) -> int64_t {
      if (product.scaling == Scaling::kRow) return line;
      if (product.scaling != Scaling::kBlock) return 0;
      return is_a ? line / 128 * blocks_4 + depth / 128
                  : depth / 128 * outer + line;
    };
    const std::vector<double> scales =
        product.scaled()
            ? Read(DType::kF32, is_a ? call.rhs_scale : call.lhs_scale,
                   scale_index(outer - 1, k - 1) + 1)
            : std::vector{1.0};
    const std::vector<double> stored =
        Read(product.dtype, is_a ? at.rhs : at.lhs, product.batch * outer * k);
    const BlasMatrix matrix = is_a ? blas.a : blas.b;
    std::vector<double> values(stored.size());
    for (int64_t index = 0; index < std::ssize(values); ++index) {
      const int64_t line = index / k % outer, depth = index % k;
      const int64_t within = matrix.transposed == is_a
                                 ? depth + line * matrix.rows
                                 : line + depth * matrix.rows;
      values[index] = stored[index / (outer * k) * outer * k + within] *
                      scales[scale_index(line, depth)];
    }
    return values;
  }

  absl::Status Multiply(const std::string& choice, PeerCall call,
                        const Pointers& at) {
    if (on_launch && !on_launch(choice, call)) return absl::OkStatus();
    const Product& product = call.product;
    const auto address = [](const void* data) {
      return reinterpret_cast<uintptr_t>(data);
    };
    if ((address(at.lhs) | address(at.rhs) | address(at.out)) %
                call.alignment_bytes !=
            0 ||
        (address(call.lhs_scale) | address(call.rhs_scale)) % 16 != 0) {
      return Invalid("misaligned");
    }
    const int64_t rows = InColumnMajor(product).c.rows,
                  columns = InColumnMajor(product).c.columns, k = product.k;
    if (product.scaling == Scaling::kBlock && (rows | columns) % 4 != 0) {
      return Invalid("M and N must be multiples of 4");
    }
    const std::vector<double> a = Input(call, at, true),
                              b = Input(call, at, false);
    const DType dtype = OutputType(product);
    std::vector<std::byte> c(product.batch * rows * columns * BytesOf(dtype));
    for (int64_t index = 0; index < product.batch * rows * columns; ++index) {
      const double* const left =
          &a[(index / (rows * columns) * rows + index % rows) * k];
      WriteElement(
          dtype, &c[index * BytesOf(dtype)],
          std::inner_product(left, left + k, &b[index / rows * k], 0.0));
    }
    WEFT_RETURN_IF_ERROR(status_);
    return device_.CopyToDevice(at.out, c.data(), std::ssize(c));
  }

  Device& device_;
  absl::Status status_;
};

}  // namespace weft::bench

#endif  // WEFT_TESTS_BENCH_HOST_PEER_H_
