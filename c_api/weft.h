// Weft's C API: matrix products on DLPack tensors, or in BLAS argument order,
// and the quantized inputs that they take.
//
// A function that can fail returns a code, and weft_last_error() then gives the
// cause. Many threads may use one device. docs/c_api.md is the manual.

#ifndef WEFT_C_API_WEFT_H_
#define WEFT_C_API_WEFT_H_

#include <dlpack/dlpack.h>
#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C.
#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum weft_status {
  WEFT_OK = 0,
  WEFT_INVALID_ARGUMENT = 1,
  WEFT_UNSUPPORTED = 2,  // Valid, but not in this build or by this kernel.
  WEFT_UNAVAILABLE = 3,  // No driver, or no such GPU.
  WEFT_EXHAUSTED = 4,    // Out of memory.
  WEFT_INTERNAL = 5,     // A kernel's fault, or a driver's error.
} weft_status;

// The message of this thread's latest failure, valid until its next one.
const char* weft_last_error(void);

typedef struct weft_device weft_device;

// On failure these set *device to null.
weft_status weft_open_gpu(int ordinal, weft_device** device);
weft_status weft_open_simulator(const char* architecture, weft_device** device);
// Also frees what weft_allocate gave out. Null is ignored.
void weft_close(weft_device* device);

// What a tensor in this device's memory has as its `device`.
weft_status weft_dlpack_device(const weft_device* device, DLDevice* place);

// On a GPU these are conveniences, and any device pointer will do. A simulator
// reaches only memory that it has allocated.
weft_status weft_allocate(weft_device* device, int64_t bytes, void** data);
weft_status weft_free(weft_device* device, void* data);
// These three wait for earlier work, and return its fault.
weft_status weft_copy_to_device(weft_device* device, void* to, const void* from,
                                int64_t bytes);
weft_status weft_copy_to_host(weft_device* device, void* to, const void* from,
                              int64_t bytes);
weft_status weft_synchronize(weft_device* device, void* stream);

enum weft_activation {
  WEFT_NO_ACTIVATION = 0,
  WEFT_RELU = 1,
  WEFT_GELU = 2,
  WEFT_GELU_TANH = 3,
  WEFT_SILU = 4,
};

// A factor: at most one member is set, and with neither it is 1.
typedef struct weft_scalar {
  const double* on_host;
  const DLTensor* on_device;  // One f32 or f64, read when the kernel runs.
} weft_scalar;

// out = activation(alpha * lhs * rhs + beta * acc + bias)
//
// Batch axes, acc and bias broadcast as in NumPy. What follows `out` may be 0.
typedef struct weft_problem {
  const DLTensor* lhs;  // [..., m, k]
  const DLTensor* rhs;  // [..., k, n]
  const DLTensor* out;  // [..., m, n]
  const DLTensor* acc;
  const DLTensor* bias;
  weft_scalar alpha;
  weft_scalar beta;
  int activation;  // A weft_activation.
} weft_problem;

// Zeros are the defaults, and so is a null pointer to the whole.
typedef struct weft_options {
  void* stream;     // A cudaStream_t or a hipStream_t.
  void* workspace;  // Device memory that the call may overwrite.
  int64_t workspace_bytes;
  int allow_tf32;
  int max_multiprocessors;
  int batch_invariant;
  int dependent_launch;
  const char* kernel;  // Forces the one of this name.
} weft_options;

// Queues the product on the stream. A bad call writes nothing.
weft_status weft_matmul(weft_device* device, const weft_problem* problem,
                        const weft_options* options);

// The workspace with which the product is planned to be fastest; it also runs
// with less, or none. The tensors' `data` may be null, and the workspace in
// `options` is ignored.
weft_status weft_workspace_bytes(weft_device* device,
                                 const weft_problem* problem,
                                 const weft_options* options, int64_t* bytes);

enum weft_type {
  WEFT_F16 = 1,
  WEFT_BF16 = 2,
  WEFT_F32 = 3,
  WEFT_F64 = 4,
  WEFT_I8 = 5,
  WEFT_I32 = 6,
  WEFT_E4M3 = 7,
  WEFT_E5M2 = 8,
  WEFT_E4M3_FNUZ = 9,
  WEFT_E5M2_FNUZ = 10,
};

// c[i] = alpha * op(a[i]) * op(b[i]) + beta * c[i], for each i < batch_count.
//
// As in BLAS, matrices are column-major and an op is 'N', 'T' or 'C'. Each type
// is a weft_type, and strides are in elements.
weft_status weft_gemm_strided_batched(
    weft_device* device, char transa, char transb, int64_t m, int64_t n,
    int64_t k, double alpha, const void* a, int a_type, int64_t lda,
    int64_t stride_a, const void* b, int b_type, int64_t ldb, int64_t stride_b,
    double beta, void* c, int c_type, int64_t ldc, int64_t stride_c,
    int64_t batch_count, const weft_options* options);

// DLPack's type codes for FP8, which older copies of its header lack.
enum weft_dlpack_code {
  WEFT_DL_E4M3 = 10,  // kDLFloat8_e4m3fn
  WEFT_DL_E4M3_FNUZ = 11,
  WEFT_DL_E5M2 = 12,
  WEFT_DL_E5M2_FNUZ = 13,
};

// As an extent of a block: the whole of that axis.
#define WEFT_WHOLE_AXIS INT64_MAX

// Multiplies each block of an 8-bit input by an f32.
typedef struct weft_scale {
  const DLTensor* values;  // [..., blocks along rows, blocks along columns]
  int64_t block_rows;
  int64_t block_cols;
} weft_scale;

// How the 2n columns of a gated product pair up.
enum weft_gate {
  WEFT_NO_GATE = 0,
  WEFT_STACKED = 1,      // Column j gates column n + j.
  WEFT_INTERLEAVED = 2,  // Column 2j gates column 2j + 1.
};

// Packed weights in a device's memory.
typedef struct weft_weights weft_weights;

// What a product may have beyond its weft_problem and weft_options. What
// follows `size` may be 0.
typedef struct weft_extras {
  size_t size;  // sizeof(weft_extras), by which it can grow.
  weft_scale lhs_scale;
  weft_scale rhs_scale;
  const weft_weights* weights;  // In place of the problem's rhs, which is null.
  // i32: [groups + 1] boundaries, or [groups, 2] beginnings and ends.
  const DLTensor* group_offsets;
  int groups_along_depth;  // The groups cut k, and not the rows of lhs.
  int gate;                // A weft_gate.
  int fast_f32;  // Splits f32 inputs into bf16 terms, in the workspace.
  int check_pointers;
} weft_extras;

// weft_matmul and weft_workspace_bytes, with extras or null.
weft_status weft_matmul_ex(weft_device* device, const weft_problem* problem,
                           const weft_extras* extras,
                           const weft_options* options);
weft_status weft_workspace_bytes_ex(weft_device* device,
                                    const weft_problem* problem,
                                    const weft_extras* extras,
                                    const weft_options* options,
                                    int64_t* bytes);

// Turns activations into a product's lhs and lhs_scale.
typedef struct weft_quantization {
  const DLTensor* in;   // [..., m, k] of f16, bf16 or f32.
  const DLTensor* out;  // The same shape, of an FP8 type or i8.
  weft_scale scale;
  int scale_is_given;  // Its values are read, and not computed and written.
  int check_pointers;
} weft_quantization;

// Of the options it takes stream, max_multiprocessors and dependent_launch.
weft_status weft_quantize(weft_device* device,
                          const weft_quantization* quantization,
                          const weft_options* options);

enum weft_checkpoint_format {
  WEFT_GPTQ_V1 = 1,
  WEFT_GPTQ_V2 = 2,
  WEFT_AWQ = 3,
  WEFT_COMPRESSED_SYMMETRIC = 4,  // compressed-tensors' "pack-quantized".
  WEFT_COMPRESSED_ASYMMETRIC = 5,
  WEFT_MXFP4 = 6,
};

// One matrix of a checkpoint. Its tensors are on the host, row-major with no
// gaps, and null where the checkpoint has none.
typedef struct weft_layer {
  int format;          // A weft_checkpoint_format.
  int bits;            // 4 or 8.
  int64_t group_size;  // -1 for one group, as in GPTQ's configuration.
  int64_t k;           // The inputs of the layer.
  const DLTensor* codes;
  const DLTensor* scales;
  const DLTensor* zero_points;
  const DLTensor* group_of_k;
} weft_layer;

// Packs layers[experts][parts] on the host. Each expert's parts are joined
// along n, and with 0 experts there is one matrix and no axis of experts.
// `activations` is WEFT_F16 or WEFT_BF16, and `gate` is that of the products.
// *packed can be kept in a file; release it with free().
weft_status weft_pack_weights(const weft_layer* layers, int experts, int parts,
                              int activations, int gate, void** packed,
                              int64_t* packed_bytes);

// Checks what weft_pack_weights gave, and copies it to device memory that is
// aligned to 16 bytes, as weft_copy_to_device does. `packed_bytes` of memory
// are always enough. On failure *weights is null.
weft_status weft_load_weights(weft_device* device, const void* packed,
                              int64_t packed_bytes, void* memory,
                              int64_t memory_bytes, weft_weights** weights);
// The memory stays the caller's. Null is ignored.
void weft_free_weights(weft_weights* weights);

#pragma GCC visibility pop
#ifdef __cplusplus
}  // extern "C"
#endif
// NOLINTEND(modernize-*, readability-identifier-naming)

#endif  // WEFT_C_API_WEFT_H_
