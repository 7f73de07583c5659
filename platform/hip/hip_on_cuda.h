// HIP's names for the CUDA runtime. ROCm's own mapping does not compile against
// every CUDA release, and would make ROCm a dependency on NVIDIA.

#ifndef WEFT_PLATFORM_HIP_HIP_ON_CUDA_H_
#define WEFT_PLATFORM_HIP_HIP_ON_CUDA_H_

#include <cuda_runtime_api.h>

// NOLINTBEGIN(readability-identifier-naming): the names are HIP's.
namespace weft {

using hipDeviceAttribute_t = cudaDeviceAttr;
using hipError_t = cudaError_t;
using hipEvent_t = cudaEvent_t;
using hipGraph_t = cudaGraph_t;
using hipGraphExec_t = cudaGraphExec_t;
using hipPointerAttribute_t = cudaPointerAttributes;
using hipStream_t = cudaStream_t;

inline constexpr auto hipSuccess = cudaSuccess;
inline constexpr auto hipErrorInvalidValue = cudaErrorInvalidValue;
inline constexpr auto hipErrorOutOfMemory = cudaErrorMemoryAllocation;
inline constexpr auto hipDeviceAttributeClockRate = cudaDevAttrClockRate;
inline constexpr auto hipDeviceAttributeL2CacheSize = cudaDevAttrL2CacheSize;
inline constexpr auto hipDeviceAttributeMultiprocessorCount =
    cudaDevAttrMultiProcessorCount;
inline constexpr auto hipMemcpyDeviceToDevice = cudaMemcpyDeviceToDevice;
inline constexpr auto hipMemcpyDeviceToHost = cudaMemcpyDeviceToHost;
inline constexpr auto hipMemcpyHostToDevice = cudaMemcpyHostToDevice;
inline constexpr auto hipStreamCaptureModeThreadLocal =
    cudaStreamCaptureModeThreadLocal;
inline constexpr auto hipStreamNonBlocking = cudaStreamNonBlocking;

inline constexpr auto& hipDeviceGetAttribute = cudaDeviceGetAttribute;
inline constexpr auto& hipDeviceSynchronize = cudaDeviceSynchronize;
inline constexpr auto& hipEventCreate = cudaEventCreate;
inline constexpr auto& hipEventDestroy = cudaEventDestroy;
inline constexpr auto& hipEventElapsedTime = cudaEventElapsedTime;
inline constexpr auto& hipEventRecord = cudaEventRecord;
inline constexpr auto& hipEventSynchronize = cudaEventSynchronize;
inline constexpr auto& hipFree = cudaFree;
inline constexpr auto& hipGetDeviceCount = cudaGetDeviceCount;
inline constexpr auto& hipGetErrorString = cudaGetErrorString;
inline constexpr auto& hipGetLastError = cudaGetLastError;
inline constexpr auto& hipGraphDestroy = cudaGraphDestroy;
inline constexpr auto& hipGraphExecDestroy = cudaGraphExecDestroy;
inline constexpr auto& hipGraphInstantiateWithFlags =
    cudaGraphInstantiateWithFlags;
inline constexpr auto& hipGraphLaunch = cudaGraphLaunch;
inline constexpr auto& hipMalloc = cudaMalloc;
inline constexpr auto& hipMemcpy = cudaMemcpy;
inline constexpr auto& hipMemcpyAsync = cudaMemcpyAsync;
inline constexpr auto& hipMemsetAsync = cudaMemsetAsync;
inline constexpr auto& hipPointerGetAttributes = cudaPointerGetAttributes;
inline constexpr auto& hipStreamBeginCapture = cudaStreamBeginCapture;
inline constexpr auto& hipStreamCreateWithFlags = cudaStreamCreateWithFlags;
inline constexpr auto& hipStreamDestroy = cudaStreamDestroy;
inline constexpr auto& hipStreamEndCapture = cudaStreamEndCapture;
inline constexpr auto& hipStreamSynchronize = cudaStreamSynchronize;

}  // namespace weft
// NOLINTEND(readability-identifier-naming)

#endif  // WEFT_PLATFORM_HIP_HIP_ON_CUDA_H_
