// How the layers see an operand: lhs as m x k and rhs as n x k, so that one
// piece of code serves both. A Coord's row is its m or n, and its column its k.

#ifndef WEFT_MATMUL_TILE_MAJOR_H_
#define WEFT_MATMUL_TILE_MAJOR_H_

#include <cstdint>

namespace weft {

// The axis along which elements are neighbours in memory. A row-major lhs and a
// column-major rhs are both kK.
enum class Major : uint8_t { kK, kMn };

struct Majors {
  Major lhs = Major::kK;
  Major rhs = Major::kK;
};

}  // namespace weft

#endif  // WEFT_MATMUL_TILE_MAJOR_H_
