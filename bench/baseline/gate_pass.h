// Gates what a library has multiplied, with one more kernel.

#ifndef WEFT_BENCH_BASELINE_GATE_PASS_H_
#define WEFT_BENCH_BASELINE_GATE_PASS_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "weft/bench/baseline/gate_arguments.h"
#include "weft/bench/input/product.h"
#include "weft/runtime/device.h"

namespace weft::bench {

class GatePass {
 public:
  static absl::StatusOr<GatePass> Create(Device& device, const Product& product,
                                         int spare_rows);

  // Where the library must put its result. Every launch uses the same memory,
  // as a program's allocator would, so it may stay in the cache.
  void* sums() const { return sums_.data(); }

  absl::Status Launch(void* out, Stream stream) const;

 private:
  Device* device_ = nullptr;
  LoadedKernel kernel_;
  Buffer sums_;
  GateArguments arguments_;
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_BASELINE_GATE_PASS_H_
