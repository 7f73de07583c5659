// A family is the blueprints of one recipe, for one architecture and type.

#ifndef WEFT_MATMUL_KERNELS_FAMILY_H_
#define WEFT_MATMUL_KERNELS_FAMILY_H_

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/tile/major.h"
#include "weft/platform/language.h"

namespace weft {

// By how often they occur: weights as models store them, two row-major
// matrices, a weight gradient, and the last.
inline constexpr Majors kLayouts[] = {{Major::kK, Major::kK},
                                      {Major::kK, Major::kMn},
                                      {Major::kMn, Major::kMn},
                                      {Major::kMn, Major::kK}};

struct Family {
  constexpr void Add(const Blueprint& blueprint) {
    members[size++] = blueprint;
  }

  // Adds `make(majors, arguments...)` for the first `count` layouts.
  template <class Make, class... Arguments>
  constexpr void AddLayouts(int count, Make make, Arguments... arguments) {
    for (int i = 0; i < count; ++i) Add(make(kLayouts[i], arguments...));
  }

  Array<Blueprint, 20> members = {};
  int size = 0;
};

}  // namespace weft

#endif  // WEFT_MATMUL_KERNELS_FAMILY_H_
