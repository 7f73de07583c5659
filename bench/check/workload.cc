#include "weft/bench/check/workload.h"

#include <cstddef>
#include <memory>
#include <utility>

#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

constexpr int64_t kAlignmentBytes = 256;
constexpr uint8_t kPoison = 0xFF;  // NaN in every float type that is an output.

}  // namespace

Problem ProblemOf(const Product& product, const Pointers& pointers) {
  const auto view = [&](DType dtype, auto* data, int64_t rows, int64_t columns,
                        bool transposed) {
    const Extents shape = product.batch == 1
                              ? Extents{rows, columns}
                              : Extents{product.batch, rows, columns};
    return Strided(dtype, data, shape, DenseStrides(shape, transposed));
  };
  const int64_t m = product.m, n = product.n, k = product.k;
  return {.lhs = view(product.dtype, pointers.lhs, m, k, product.trans_a),
          .rhs = view(product.dtype, pointers.rhs, k, n, product.trans_b),
          .out = view(OutputType(product), pointers.out, m, n, false)};
}

void* Workload::Copies::At(int copy) const {
  return static_cast<std::byte*>(buffer.data()) + copy * pitch_bytes;
}

absl::StatusOr<Workload::Copies> Workload::Allocate(int64_t bytes) const {
  Copies copies = {.bytes = bytes,
                   .pitch_bytes = (bytes + kAlignmentBytes - 1) /
                                  kAlignmentBytes * kAlignmentBytes};
  WEFT_ASSIGN_OR_RETURN(
      copies.buffer,
      device_->Allocate((copies_ - 1) * copies.pitch_bytes + bytes));
  return copies;
}

absl::StatusOr<Workload::Copies> Workload::Upload(
    const Operand& operand) const {
  WEFT_ASSIGN_OR_RETURN(Copies copies, Allocate(operand.bytes()));
  const auto host = std::make_unique_for_overwrite<std::byte[]>(copies.bytes);
  operand.Store(host.get());
  for (int copy = 0; copy < copies_; ++copy) {
    WEFT_RETURN_IF_ERROR(
        device_->CopyToDevice(copies.At(copy), host.get(), copies.bytes));
  }
  return copies;
}

absl::StatusOr<Workload> Workload::Create(Device& device,
                                          const Product& product, int copies) {
  Workload workload(device, copies);
  const int64_t outputs = product.batch * product.m * product.n;
  WEFT_ASSIGN_OR_RETURN(
      workload.out_, workload.Allocate(outputs * BytesOf(OutputType(product))));
  WEFT_ASSIGN_OR_RETURN(workload.lhs_,
                        workload.Upload({product, Operand::Side::kLhs}));
  WEFT_ASSIGN_OR_RETURN(workload.rhs_,
                        workload.Upload({product, Operand::Side::kRhs}));
  return workload;
}

Pointers Workload::At(int copy) const {
  return {.lhs = lhs_.At(copy), .rhs = rhs_.At(copy), .out = out_.At(copy)};
}

absl::StatusOr<Verdict> Workload::Check(const Candidate& candidate,
                                        Stream stream,
                                        const Reference& reference) const {
  void* const out = out_.At(copies_ - 1);
  WEFT_RETURN_IF_ERROR(device_->Memset(out, kPoison, out_.bytes, stream));
  for (int copy = 0; copy < copies_; ++copy) {
    WEFT_RETURN_IF_ERROR(candidate(copy));
  }
  const auto host = std::make_unique_for_overwrite<std::byte[]>(out_.bytes);
  WEFT_RETURN_IF_ERROR(device_->CopyToHost(host.get(), out, out_.bytes));
  return reference.Check(host.get());
}

}  // namespace weft::bench
