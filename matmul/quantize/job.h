// A call of either kind in one form, and its checks.

#ifndef WEFT_MATMUL_QUANTIZE_JOB_H_
#define WEFT_MATMUL_QUANTIZE_JOB_H_

#include <cstdint>

#include "absl/status/status.h"
#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/problem.h"
#include "weft/matmul/view.h"

namespace weft::quantize {

struct Job {
  const char* scales_name() const {
    return scales_are_given ? "scale.values" : "scales";
  }

  const View& in;
  const View& out;
  const View& scales;
  Scale::Block block;
  bool scales_are_given = false;
};

// Types, shapes, strides, and where the memory is.
absl::Status Check(const Job& job);

}  // namespace weft::quantize

#endif  // WEFT_MATMUL_QUANTIZE_JOB_H_
