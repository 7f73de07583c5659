// A product's operands in device memory, in several identical copies.

#ifndef WEFT_BENCH_CHECK_WORKLOAD_H_
#define WEFT_BENCH_CHECK_WORKLOAD_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "weft/bench/check/inputs.h"
#include "weft/bench/check/reference.h"
#include "weft/bench/input/product.h"
#include "weft/bench/timing/protocol.h"
#include "weft/matmul/matmul.h"

namespace weft::bench {

// Returns the product in the terms of the public API.
Problem ProblemOf(const Product& product, const Pointers& pointers = {});

class Workload {
 public:
  static absl::StatusOr<Workload> Create(Device& device, const Product& product,
                                         int copies);

  int copies() const { return copies_; }
  Pointers At(int copy) const;

  // Launches `candidate` on each copy back to back, as it is timed, and checks
  // the last output, which was poisoned before. It must launch on `stream`.
  absl::StatusOr<Verdict> Check(const Candidate& candidate, Stream stream,
                                const Reference& reference) const;

 private:
  // Each copy is as well aligned as an allocation of its own.
  struct Copies {
    void* At(int copy) const;

    int64_t bytes = 0;
    int64_t pitch_bytes = 0;
    Buffer buffer;
  };

  Workload(Device& device, int copies) : device_(&device), copies_(copies) {}

  absl::StatusOr<Copies> Allocate(int64_t bytes) const;
  absl::StatusOr<Copies> Upload(const Operand& operand) const;

  Device* device_;
  int copies_;
  Copies lhs_;
  Copies rhs_;
  Copies out_;
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_CHECK_WORKLOAD_H_
