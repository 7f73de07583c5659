// How a kernel would cover a product, and roughly how long it would take. The
// rates are round figures from data sheets, good for ranking kernels and no
// more: none has been fitted to a measurement.

#ifndef WEFT_MATMUL_LAUNCH_COST_MODEL_H_
#define WEFT_MATMUL_LAUNCH_COST_MODEL_H_

#include <array>
#include <cstdint>

#include "weft/matmul/global/block_order.h"
#include "weft/matmul/global/spec.h"
#include "weft/matmul/launch/access.h"
#include "weft/matmul/launch/product.h"
#include "weft/runtime/device.h"

namespace weft::launch {

struct Estimate {
  BlockOrder::Extent places;
  int64_t blocks = 0;  // To launch.
  double cycles = 0;   // Of the busiest multiprocessor.
  double busy = 0;     // Plan::modelled_busy.
};

class KernelModel {
 public:
  KernelModel(const Spec& spec, const LoadedKernel& kernel);

  // `max_multiprocessors` is 0, or enough for one cluster.
  Estimate Cover(const Product& product, const Accesses& accesses,
                 int max_multiprocessors) const;

  // An order in which the blocks that run together make a square of out, which
  // is what asks least of memory.
  BlockOrder Order(const Estimate& estimate) const;

 private:
  double LoadCycles(const Product& product, const Accesses& accesses,
                    Role input) const;
  double WriteCycles(const Product& product, const Accesses& accesses) const;

  const Spec* spec_;
  int multiprocessors_;
  int resident_blocks_;
  int64_t max_blocks_;
  double multiply_cycles_;  // Of one step.
};

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_COST_MODEL_H_
