// One product through the C API, on DLPack tensors and then in BLAS order. The
// argument is a simulated architecture, or `gpu`.

#include <stdio.h>
#include <weft.h>

#include "support.h"

typedef struct {
  float x[2 * 3], w[3 * 2], y[2 * 2];
} Matrices;

// y = x * w
static void Multiply(weft_device* device, float* x, float* w, float* y) {
  DLDevice place;
  Check(weft_dlpack_device(device, &place));
  const DLDataType f32 = {kDLFloat, 32, 1};
  const DLTensor lhs = {x, place, 2, f32, (int64_t[]){2, 3}};
  const DLTensor rhs = {w, place, 2, f32, (int64_t[]){3, 2}};
  const DLTensor out = {y, place, 2, f32, (int64_t[]){2, 2}};

  const weft_problem problem = {.lhs = &lhs, .rhs = &rhs, .out = &out};
  Check(weft_matmul(device, &problem, nullptr));
}

// y += 2 * x * w. BLAS sees each matrix transposed, so w comes first.
static void AddTwice(weft_device* device, float* x, float* w, float* y) {
  Check(weft_gemm_strided_batched(device, 'N', 'N', /*m=*/2, /*n=*/2, /*k=*/3,
                                  /*alpha=*/2, w, WEFT_F32, /*lda=*/2, 0, x,
                                  WEFT_F32, /*ldb=*/3, 0, /*beta=*/1, y,
                                  WEFT_F32, /*ldc=*/2, 0, 1, nullptr));
}

int main(int argc, char** argv) {
  weft_device* device = Open(argc, argv);

  Matrices host = {{1, 2, 3, 4, 5, 6}, {7, 8, 9, 10, 11, 12}};
  void* memory;
  Check(weft_allocate(device, sizeof host, &memory));
  Matrices* there = memory;
  Check(weft_copy_to_device(device, there, &host, sizeof host));
  Multiply(device, there->x, there->w, there->y);
  AddTwice(device, there->x, there->w, there->y);
  Check(weft_copy_to_host(device, &host, there, sizeof host));
  weft_close(device);

  const float expected[] = {3 * 58, 3 * 64, 3 * 139, 3 * 154};
  int wrong = 0;
  for (int i = 0; i < 4; ++i) {
    printf("y[%d] is %g, and should be %g\n", i, host.y[i], expected[i]);
    wrong |= host.y[i] != expected[i];
  }
  return wrong;
}
