// The loop of every small kernel around a product.

#ifndef WEFT_MATMUL_GLOBAL_PASS_ITEMS_H_
#define WEFT_MATMUL_GLOBAL_PASS_ITEMS_H_

#include <cstdint>

#include "weft/matmul/global/pass_arguments.h"
#include "weft/platform/language.h"

namespace weft {

template <class Arch, class Visitor>
WEFT_DEVICE void ForEachItem(int64_t items, Visitor visit) {
  WEFT_ROLLED
  for (int64_t item =
           int64_t{Arch::BlockIndex()} * kPassThreads + Arch::ThreadIndex();
       item < items; item += int64_t{Arch::BlockCount()} * kPassThreads) {
    visit(item);
  }
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_PASS_ITEMS_H_
