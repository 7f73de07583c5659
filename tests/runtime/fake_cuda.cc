#include "weft/tests/runtime/fake_cuda.h"

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"

namespace weft::test {
namespace {

thread_local int current_gpu = -1;
thread_local cudaError_t last_error = cudaSuccess;
thread_local std::vector<std::string> calls;

// As in CUDA, each GPU has its own limit on a kernel's shared memory.
std::mutex limits_mutex;
std::map<std::pair<int, const void*>, size_t> shared_limits;

bool Fits(const void* entry, size_t shared_bytes) {
  const std::scoped_lock lock(limits_mutex);
  return shared_bytes <= shared_limits[{current_gpu, entry}];
}

template <class... Parts>
cudaError_t Note(const Parts&... parts) {
  calls.push_back(absl::StrCat(current_gpu, ": ", parts...));
  return current_gpu < 0 ? cudaErrorDeviceUninitialized : cudaSuccess;
}

template <class T>
cudaError_t Make(T** object, const char* call) {
  static char anything;
  *object = reinterpret_cast<T*>(&anything);
  return Note(call);
}

CUcontext ContextOf(intptr_t gpu) {
  return reinterpret_cast<CUcontext>(gpu + 1);
}

CUresult GetDevice(CUdevice* device, int ordinal) {
  *device = ordinal;
  return CUDA_SUCCESS;
}
CUresult Retain(CUcontext* context, CUdevice device) {
  *context = ContextOf(device);
  return CUDA_SUCCESS;
}
CUresult GetContext(CUcontext* context) {
  *context = ContextOf(current_gpu);
  return CUDA_SUCCESS;
}
CUresult SetContext(CUcontext context) {
  current_gpu = static_cast<int>(reinterpret_cast<intptr_t>(context)) - 1;
  return CUDA_SUCCESS;
}
CUresult Encode(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank,
                void* /*base*/, const cuuint64_t* extents,
                const cuuint64_t* strides, const cuuint32_t* box,
                const cuuint32_t* steps, CUtensorMapInterleave /*interleave*/,
                CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                CUtensorMapFloatOOBfill /*fill*/) {
  const auto list = [](const auto* items, size_t count) {
    return absl::StrJoin(absl::MakeConstSpan(items, count), ",");
  };
  map->opaque[15] = 42;
  return static_cast<CUresult>(Note(
      type == CU_TENSOR_MAP_DATA_TYPE_FLOAT16 ? "f16 map " : "other map ",
      list(extents, rank), " strides ", list(strides, rank - 1), " box ",
      list(box, rank), " steps ", list(steps, rank),
      swizzle == CU_TENSOR_MAP_SWIZZLE_64B ? " swizzle 64" : "",
      promotion == CU_TENSOR_MAP_L2_PROMOTION_L2_128B ? " promotion 128" : ""));
}

}  // namespace

int& CurrentGpu() { return current_gpu; }

bool HasLastError() { return last_error != cudaSuccess; }

std::vector<std::string> TakeCudaCalls() { return std::exchange(calls, {}); }

// NOLINTBEGIN(readability-*): the names are CUDA's.
extern "C" {

cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol,
                                             void** function, unsigned,
                                             unsigned long long,  // NOLINT
                                             cudaDriverEntryPointQueryResult*) {
  const std::map<std::string, void*> functions = {
      {"cuDeviceGet", reinterpret_cast<void*>(GetDevice)},
      {"cuDevicePrimaryCtxRetain", reinterpret_cast<void*>(Retain)},
      {"cuCtxGetCurrent", reinterpret_cast<void*>(GetContext)},
      {"cuCtxSetCurrent", reinterpret_cast<void*>(SetContext)},
      {"cuTensorMapEncodeTiled", reinterpret_cast<void*>(Encode)}};
  *function = functions.at(symbol);
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 2;
  return cudaSuccess;
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int gpu) {
  *properties = {.name = "Fake"};
  properties->major = gpu == 0 ? 9 : 8;
  properties->minor = gpu == 0 ? 0 : 6;
  properties->sharedMemPerBlockOptin = gpu == 0 ? 232448 : 101376;
  return cudaSuccess;
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  *value = attribute == cudaDevAttrMultiProcessorCount ? 132 : 1000;
  return cudaSuccess;
}
cudaError_t cudaGetLastError() {
  return std::exchange(last_error, cudaSuccess);
}
const char* cudaGetErrorString(cudaError_t) { return "a fake error"; }

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void*) {
  attributes->maxThreadsPerBlock = 512;
  return Note("load");
}
cudaError_t cudaFuncSetAttribute(const void* entry, cudaFuncAttribute,
                                 int bytes) {
  const std::scoped_lock lock(limits_mutex);
  shared_limits[{current_gpu, entry}] = bytes;
  return cudaSuccess;
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks,
                                                          const void* entry,
                                                          int,
                                                          size_t shared_bytes) {
  *blocks = Fits(entry, shared_bytes) ? 2 : 0;
  return cudaSuccess;
}
cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* entry,
                                           const cudaLaunchConfig_t* config) {
  *clusters = Fits(entry, config->dynamicSmemBytes) ? 30 : 0;
  return cudaSuccess;
}
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config,
                                const void* entry, void** arguments) {
  if (!Fits(entry, config->dynamicSmemBytes)) return cudaErrorInvalidValue;
  std::string extras;
  for (const auto& [id, pad, value] :
       absl::MakeSpan(config->attrs, config->numAttrs)) {
    extras += id == cudaLaunchAttributeClusterDimension
                  ? absl::StrCat(" cluster ", value.clusterDim.x)
                  : absl::StrCat(" dependent ",
                                 value.programmaticStreamSerializationAllowed);
  }
  return Note("launch ", config->gridDim.x, "x", config->blockDim.x, " (",
              *static_cast<int*>(arguments[0]), ")",
              config->stream == nullptr ? "" : " on a stream", extras);
}

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  return bytes > 1000 ? cudaErrorMemoryAllocation : Make(memory, "malloc");
}
cudaError_t cudaFree(void*) { return Note("free"); }
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes,
                                     const void* pointer) {
  switch (*static_cast<const FakeMemory*>(pointer)) {
    case FakeMemory::kUnknown:
      return last_error = cudaErrorInvalidValue;
    case FakeMemory::kAfterFault:
      return last_error = cudaErrorIllegalAddress;
    case FakeMemory::kReachable:
      attributes->devicePointer = const_cast<void*>(pointer);
      break;
    case FakeMemory::kPageable:
      attributes->devicePointer = nullptr;
  }
  return Note("look up");
}
cudaError_t cudaDeviceSynchronize() { return Note("wait"); }
cudaError_t cudaMemcpy(void*, const void*, size_t, cudaMemcpyKind) {
  return Note("copy");
}
cudaError_t cudaMemcpyAsync(void*, const void*, size_t, cudaMemcpyKind,
                            cudaStream_t) {
  return Note("queue copy");
}
cudaError_t cudaMemsetAsync(void*, int, size_t, cudaStream_t) {
  return Note("queue fill");
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  return Make(stream, "make stream");
}
cudaError_t cudaStreamDestroy(cudaStream_t) { return Note("drop stream"); }
cudaError_t cudaStreamSynchronize(cudaStream_t) {
  return Note("wait for stream");
}
cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return Make(event, "make event");
}
cudaError_t cudaEventDestroy(cudaEvent_t) { return Note("drop event"); }
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) {
  return Note("record");
}
cudaError_t cudaEventSynchronize(cudaEvent_t) { return Note("wait for event"); }
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t,
                                 cudaEvent_t) {
  *milliseconds = 0.25;
  return cudaSuccess;
}
cudaError_t cudaStreamBeginCapture(cudaStream_t, cudaStreamCaptureMode) {
  return Note("begin");
}
cudaError_t cudaStreamEndCapture(cudaStream_t, cudaGraph_t* graph) {
  return Make(graph, "end");
}
cudaError_t cudaGraphDestroy(cudaGraph_t) { return Note("drop graph"); }
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* ready, cudaGraph_t,
                                          unsigned long long) {  // NOLINT
  return Make(ready, "instantiate");
}
cudaError_t cudaGraphLaunch(cudaGraphExec_t, cudaStream_t) {
  return Note("replay");
}
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t) {
  return Note("drop instance");
}

}  // extern "C"
// NOLINTEND(readability-*)

}  // namespace weft::test
