#include "weft/bench/check/workload.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

#include "weft/bench/check/parallel.h"
#include "weft/bench/input/routing.h"
#include "weft/matmul/weights.h"
#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

constexpr int64_t kAlignmentBytes = 256;
constexpr uint8_t kPoison = 0xFF;  // NaN in every float type that is an output.

}  // namespace

void* Workload::Copies::At(int copy) const {
  return static_cast<std::byte*>(buffer.data()) + copy * pitch_bytes;
}

absl::StatusOr<Workload::Copies> Workload::Allocate(int64_t bytes) const {
  Copies copies = {.bytes = bytes,
                   .pitch_bytes = RoundUp(bytes, kAlignmentBytes)};
  WEFT_ASSIGN_OR_RETURN(
      copies.buffer,
      device_->Allocate((copies_ - 1) * copies.pitch_bytes + bytes));
  return copies;
}

absl::StatusOr<Workload::Copies> Workload::Spread(const void* host,
                                                  int64_t bytes) const {
  WEFT_ASSIGN_OR_RETURN(Copies copies, Allocate(bytes));
  WEFT_RETURN_IF_ERROR(device_->CopyToDevice(copies.At(0), host, bytes));
  for (int copy = 1; copy < copies_; ++copy) {
    WEFT_RETURN_IF_ERROR(
        device_->CopyOnDevice(copies.At(copy), copies.At(0), bytes));
  }
  WEFT_RETURN_IF_ERROR(device_->Synchronize({}));
  return copies;
}

absl::StatusOr<Workload::Copies> Workload::UploadElements(
    const Operand& operand, int64_t spare_bytes) const {
  const int64_t bytes = operand.bytes() + spare_bytes;
  const auto host = std::make_unique_for_overwrite<std::byte[]>(bytes);
  operand.Store(host.get());
  std::fill_n(host.get() + operand.bytes(), spare_bytes, std::byte{0});
  return Spread(host.get(), bytes);
}

// Packed experts follow one another, so each core can pack its own.
absl::StatusOr<Workload::Copies> Workload::UploadPacked(
    const Operand& operand) const {
  const int64_t matrix_bytes = PackingOf(product_).MatrixBytes(product_.n);
  std::vector<uint8_t> host(operand.matrices() * matrix_bytes);
  const auto pack = [&](int64_t matrix) -> absl::Status {
    WEFT_ASSIGN_OR_RETURN(
        const PackedWeights packed,
        Pack(operand.Quantized(matrix), {product_.dtype, product_.gate}));
    std::ranges::copy(packed.bytes(), &host[matrix * matrix_bytes]);
    return absl::OkStatus();
  };
  std::vector<absl::Status> statuses(operand.matrices());
  ForRanges(operand.matrices(), [&](int64_t begin, int64_t end) {
    for (int64_t at = begin; at < end; ++at) statuses[at] = pack(at);
  });
  for (const absl::Status& status : statuses) WEFT_RETURN_IF_ERROR(status);
  return Spread(host.data(), std::ssize(host));
}

absl::StatusOr<Buffer> Workload::UploadScales(const Operand& operand) const {
  std::vector<float> all;
  for (int64_t matrix = 0; matrix < operand.matrices(); ++matrix) {
    const std::vector<float> scales =
        operand.Scales(matrix, 0, operand.lines());
    all.append_range(scales);
  }
  return Upload(*device_, all);
}

absl::StatusOr<Workload> Workload::Create(Device& device,
                                          const Product& product, int copies,
                                          Concessions concessions) {
  Workload made(device, product, copies);
  const Operand lhs(product, Side::kLhs), rhs(product, Side::kRhs);
  const int64_t rows = product.batch * product.m + concessions.spare_rows;
  WEFT_ASSIGN_OR_RETURN(made.out_, made.Allocate(rows * product.out_columns() *
                                                 BytesOf(OutputType(product))));
  WEFT_ASSIGN_OR_RETURN(
      made.lhs_, made.UploadElements(lhs, concessions.spare_rows * product.k *
                                              BytesOf(product.dtype)));
  WEFT_ASSIGN_OR_RETURN(made.rhs_, product.packed() && !concessions.dequantized
                                       ? made.UploadPacked(rhs)
                                       : made.UploadElements(rhs, 0));
  if (product.scaled()) {
    WEFT_ASSIGN_OR_RETURN(made.lhs_scale_, made.UploadScales(lhs));
    WEFT_ASSIGN_OR_RETURN(made.rhs_scale_, made.UploadScales(rhs));
  }
  if (product.grouped()) {
    WEFT_ASSIGN_OR_RETURN(made.offsets_,
                          Upload(device, Route(product.batch, product.m)));
  }
  return made;
}

Pointers Workload::At(int copy) const {
  return {.lhs = lhs_.At(copy),
          .rhs = rhs_.At(copy),
          .out = out_.At(copy),
          .lhs_scale = lhs_scale_.data(),
          .rhs_scale = rhs_scale_.data(),
          .offsets = offsets_.data()};
}

absl::StatusOr<Verdict> Workload::Check(const Candidate& candidate,
                                        Stream stream, Gating gating) {
  void* const out = out_.At(copies_ - 1);
  WEFT_RETURN_IF_ERROR(device_->Memset(out, kPoison, out_.bytes, stream));
  for (int copy = 0; copy < copies_; ++copy) {
    WEFT_RETURN_IF_ERROR(candidate(copy));
  }
  const auto host = std::make_unique_for_overwrite<std::byte[]>(out_.bytes);
  WEFT_RETURN_IF_ERROR(device_->CopyToHost(host.get(), out, out_.bytes));
  if (!reference_) reference_ = std::make_unique<Reference>(product_);
  return reference_->Check(host.get(), gating);
}

}  // namespace weft::bench
