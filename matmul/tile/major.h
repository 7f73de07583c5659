// How the layers see an operand: lhs as m x k and rhs as n x k, so that one
// piece of code serves both. A Coord's row is its m or n, and its column its k.

#ifndef WEFT_MATMUL_TILE_MAJOR_H_
#define WEFT_MATMUL_TILE_MAJOR_H_

#include <cstdint>

#include "weft/platform/language.h"

namespace weft {

// The axis along which elements are neighbours in memory. A row-major lhs and a
// column-major rhs are both kK.
enum class Major : uint8_t { kK, kMn };

// Turns {m or n, k} into {slice, element within it}, and back. A slice is a
// line of elements along the major axis.
WEFT_HOST_DEVICE constexpr Coord Oriented(Major major, Coord at) {
  return major == Major::kK ? at : Coord{at.col, at.row};
}

struct Majors {
  Major lhs = Major::kK;
  Major rhs = Major::kK;
};

}  // namespace weft

#endif  // WEFT_MATMUL_TILE_MAJOR_H_
