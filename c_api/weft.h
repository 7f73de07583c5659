// Weft's C API: matrix products on DLPack tensors, or in BLAS argument order.
//
// A function that can fail returns a code, and weft_last_error() then gives the
// cause. Many threads may use one device. docs/c_api.md is the manual.

#ifndef WEFT_C_API_WEFT_H_
#define WEFT_C_API_WEFT_H_

#include <dlpack/dlpack.h>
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

#pragma GCC visibility pop
#ifdef __cplusplus
}  // extern "C"
#endif
// NOLINTEND(modernize-*, readability-identifier-naming)

#endif  // WEFT_C_API_WEFT_H_
