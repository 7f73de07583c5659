// Trials of matrix instructions, given where each element lies. The probes take
// those places from the kernels' own facts, and the table test from a vendor's.

#ifndef WEFT_TESTS_PROBES_MATRIX_TRIALS_H_
#define WEFT_TESTS_PROBES_MATRIX_TRIALS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "weft/platform/architecture.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"
#include "weft/runtime/device.h"
#include "weft/tests/probes/trial.h"

namespace weft::probes {

struct Matrix {
  double& operator[](Coord at) { return values.at(at.row * cols + at.col); }
  double operator[](Coord at) const {
    return values.at(at.row * cols + at.col);
  }

  int cols = 0;
  std::vector<double> values;
};

// sums + lhs * rhs, with both operands indexed (m or n, k).
struct Product {
  // Small integers, so that every type gives the exact result.
  static Product Random(Shape shape);
  static Product Filled(Shape shape, double lhs, double rhs, double sums);

  Matrix Result(int repeats = 1, bool accumulate = true) const;

  Matrix lhs;
  Matrix rhs;
  Matrix sums;
};

// The element that each register holds: all of thread 0's, then thread 1's...
using Placement = std::vector<Coord>;

struct Placements {
  Placement lhs;
  Placement rhs;
  Placement sums;
};

struct MmaType {
  std::string name;
  DType operands;
  DType sums;
  Shape shape;
};

// Each `Mma<T>` that the architecture has.
std::vector<MmaType> MmaTypes(const Architecture& architecture);

// The places that the device's kernels go by.
absl::StatusOr<Placements> DescribeMma(Device& device, const MmaType& type);

Trial MmaTrial(const MmaType& type, const Placements& places,
               const Product& product);

// One operand of a wgmma, which covers 32 bytes of k.
struct WgmmaOperand {
  char form = 'k';  // Its contiguous axis, or 'r' for registers.
  Placement elements;
  // For shared memory: the byte offset of each element, and a descriptor, both
  // from the image's start.
  std::vector<int> offsets;
  uint64_t descriptor = 0;
};

struct WgmmaSetup {
  DType dtype = DType::kBf16;
  WgmmaOperand lhs;
  WgmmaOperand rhs;
  Placement sums;
  bool accumulate = true;
  int repeats = 1;
};

Trial WgmmaTrial(const WgmmaSetup& setup, const Product& product);

// The places that kernels go by, for a 16-bit wgmma.
Placement WgmmaLhsRegisters();
Placement WgmmaSums(int columns);

// Item i of a warp's registers is item `col` of the row that lane `row` names.
Trial LoadMatricesTrial(bool transposed, const Placement& items);
Trial StoreMatricesTrial(bool transposed, const Placement& items);

// `place(thread, i)` for every register of `threads` threads.
template <class Function>
Placement Place(int threads, int registers, Function place) {
  Placement placement;
  for (int thread = 0; thread < threads; ++thread) {
    for (int i = 0; i < registers; ++i) placement.push_back(place(thread, i));
  }
  return placement;
}

}  // namespace weft::probes

#endif  // WEFT_TESTS_PROBES_MATRIX_TRIALS_H_
