// What a C program's handle to packed weights points to.

#ifndef WEFT_C_API_WEIGHTS_H_
#define WEFT_C_API_WEIGHTS_H_

#include "weft/c_api/weft.h"
#include "weft/matmul/view.h"

struct weft_weights {  // NOLINT(readability-identifier-naming): C's name.
  weft::View view;
  DLDevice place;
};

#endif  // WEFT_C_API_WEIGHTS_H_
