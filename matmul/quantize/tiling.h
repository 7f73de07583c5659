// Chooses the kernel for a job, and cuts the job into tiles for its teams.

#ifndef WEFT_MATMUL_QUANTIZE_TILING_H_
#define WEFT_MATMUL_QUANTIZE_TILING_H_

#include <cstdint>

#include "weft/matmul/quantize/arguments.h"
#include "weft/matmul/quantize/job.h"

namespace weft::quantize {

struct Tiling {
  // With these, each team has one tile.
  int64_t blocks() const {
    return CeilDiv(arguments.tiles, kernel->threads >> arguments.team_shift);
  }

  const KernelShape* kernel = nullptr;
  Arguments arguments;
};

// `job` has passed Check, and is not empty.
Tiling Tile(const Job& job);

}  // namespace weft::quantize

#endif  // WEFT_MATMUL_QUANTIZE_TILING_H_
