// A product's operands in device memory, in several identical copies. Scales
// and offsets, which are small, are not copied.

#ifndef WEFT_BENCH_CHECK_WORKLOAD_H_
#define WEFT_BENCH_CHECK_WORKLOAD_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "weft/bench/check/inputs.h"
#include "weft/bench/check/problem_of.h"
#include "weft/bench/check/reference.h"
#include "weft/bench/input/product.h"
#include "weft/bench/timing/protocol.h"
#include "weft/matmul/matmul.h"
#include "weft/runtime/status.h"

namespace weft::bench {

template <class T>
absl::StatusOr<Buffer> Upload(Device& device, const std::vector<T>& values) {
  const auto bytes = static_cast<int64_t>(values.size() * sizeof(T));
  WEFT_ASSIGN_OR_RETURN(Buffer buffer, device.Allocate(bytes));
  WEFT_RETURN_IF_ERROR(
      device.CopyToDevice(buffer.data(), values.data(), bytes));
  return buffer;
}

class Workload {
 public:
  // What a library needs that takes neither packed weights nor every m.
  struct Concessions {
    bool dequantized = false;
    int spare_rows = 0;  // After the last row of lhs and of out.
  };

  static absl::StatusOr<Workload> Create(Device& device, const Product& product,
                                         int copies, Concessions concessions);
  static absl::StatusOr<Workload> Create(Device& device, const Product& product,
                                         int copies) {
    return Create(device, product, copies, {});
  }

  const Product& product() const { return product_; }
  int copies() const { return copies_; }
  Pointers At(int copy) const;

  // Launches `candidate` on each copy back to back, as it is timed, and checks
  // the last output, which was poisoned before. It must launch on `stream`.
  absl::StatusOr<Verdict> Check(const Candidate& candidate, Stream stream,
                                Gating gating = Gating::kFused);

 private:
  // Each copy is as well aligned as an allocation of its own.
  struct Copies {
    void* At(int copy) const;

    int64_t bytes = 0;
    int64_t pitch_bytes = 0;
    Buffer buffer;
  };

  Workload(Device& device, const Product& product, int copies)
      : device_(&device), product_(product), copies_(copies) {}

  absl::StatusOr<Copies> Allocate(int64_t bytes) const;
  absl::StatusOr<Copies> Spread(const void* host, int64_t bytes) const;
  absl::StatusOr<Copies> UploadElements(const Operand& operand,
                                        int64_t spare_bytes) const;
  absl::StatusOr<Copies> UploadPacked(const Operand& operand) const;
  absl::StatusOr<Buffer> UploadScales(const Operand& operand) const;

  Device* device_;
  Product product_;
  int copies_;
  Copies lhs_;
  Copies rhs_;
  Copies out_;
  Buffer lhs_scale_;
  Buffer rhs_scale_;
  Buffer offsets_;
  std::unique_ptr<Reference> reference_;  // Made by the first check.
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_CHECK_WORKLOAD_H_
