// Quantized products through the C API: FP8 with scales, and then MXFP4 weights
// from a checkpoint. The argument is a simulated architecture, or `gpu`.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft.h>

#include "support.h"

enum { kDepth = 128, kColumns = 2 };

typedef struct {
  float x[kDepth], x_scale[1], y[kColumns], z[kColumns];
  uint8_t x_codes[kDepth], w_codes[kDepth * kColumns];
  uint16_t x_bf16[kDepth];
} Tensors;

static const DLDataType kF32 = {kDLFloat, 32, 1};

// y = x * w, where x is quantized on the way.
static void MultiplyFp8(weft_device* device, DLDevice place, Tensors* at) {
  const DLDataType e4m3 = {WEFT_DL_E4M3, 8, 1};
  const DLTensor x = {at->x, place, 2, kF32, (int64_t[]){1, kDepth}};
  const DLTensor lhs = {at->x_codes, place, 2, e4m3, x.shape};
  const DLTensor scales = {at->x_scale, place, 2, kF32, (int64_t[]){1, 1}};
  const DLTensor rhs = {at->w_codes, place, 2, e4m3,
                        (int64_t[]){kDepth, kColumns}};
  const DLTensor out = {at->y, place, 2, kF32, (int64_t[]){1, kColumns}};

  const weft_scale scale = {&scales, .block_rows = 1, .block_cols = 128};
  const weft_quantization quantization = {&x, &lhs, scale};
  Check(weft_quantize(device, &quantization, nullptr));
  const weft_problem problem = {.lhs = &lhs, .rhs = &rhs, .out = &out};
  const weft_extras extras = {sizeof extras, .lhs_scale = scale};
  Check(weft_matmul_ex(device, &problem, &extras, nullptr));
}

// Every weight is 3: the code for 1.5, times 2.
static weft_weights* LoadWeights(weft_device* device) {
  uint8_t nibbles[kColumns][kDepth / 2], exponents[kColumns][kDepth / 32];
  memset(nibbles, 0x33, sizeof nibbles);
  memset(exponents, 128, sizeof exponents);
  const DLDevice host = {kDLCPU, 0};
  const DLDataType u8 = {kDLUInt, 8, 1};
  const DLTensor codes = {nibbles, host, 2, u8,
                          (int64_t[]){kColumns, kDepth / 2}};
  const DLTensor scales = {exponents, host, 2, u8,
                           (int64_t[]){kColumns, kDepth / 32}};

  const weft_layer layer = {WEFT_MXFP4,  .bits = 4,       .group_size = 32,
                            .k = kDepth, .codes = &codes, .scales = &scales};
  void *packed, *memory;
  int64_t bytes;
  Check(weft_pack_weights(&layer, /*experts=*/0, /*parts=*/1, WEFT_BF16,
                          WEFT_NO_GATE, &packed, &bytes));
  Check(weft_allocate(device, bytes, &memory));
  weft_weights* weights;
  Check(weft_load_weights(device, packed, bytes, memory, bytes, &weights));
  free(packed);
  return weights;
}

// z = x * weights
static void MultiplyPacked(weft_device* device, DLDevice place, Tensors* at) {
  const DLDataType bf16 = {kDLBfloat, 16, 1};
  const DLTensor lhs = {at->x_bf16, place, 2, bf16, (int64_t[]){1, kDepth}};
  const DLTensor out = {at->z, place, 2, kF32, (int64_t[]){1, kColumns}};
  weft_weights* weights = LoadWeights(device);

  const weft_problem problem = {.lhs = &lhs, .out = &out};
  const weft_extras extras = {sizeof extras, .weights = weights};
  Check(weft_matmul_ex(device, &problem, &extras, nullptr));
  weft_free_weights(weights);
}

int main(int argc, char** argv) {
  weft_device* device = Open(argc, argv);
  DLDevice place;
  Check(weft_dlpack_device(device, &place));

  Tensors host = {0};
  for (int k = 0; k < kDepth; ++k) {
    host.x[k] = 7;
    host.x_bf16[k] = 0x40E0;  // 7
  }
  memset(host.w_codes, 0x44, sizeof host.w_codes);  // 3
  void* memory;
  Check(weft_allocate(device, sizeof host, &memory));
  Check(weft_copy_to_device(device, memory, &host, sizeof host));
  MultiplyFp8(device, place, memory);
  MultiplyPacked(device, place, memory);
  Check(weft_copy_to_host(device, &host, memory, sizeof host));
  weft_close(device);

  const float expected = 7 * 3 * kDepth;
  int wrong = 0;
  for (int i = 0; i < kColumns; ++i) {
    printf("y[%d] is %g and z[%d] is %g; both should be %g\n", i, host.y[i], i,
           host.z[i], expected);
    wrong |= host.y[i] != expected || host.z[i] != expected;
  }
  return wrong;
}
