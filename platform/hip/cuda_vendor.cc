// vendor.h on NVIDIA. Driver functions come through the runtime, so that
// nothing links libcuda and a program starts on a machine without it.

#include <cuda.h>
#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>

#include <bit>
#include <cstdint>
#include <string>

#include "weft/platform/hip/vendor.h"
#include "weft/platform/language.h"

namespace weft::vendor {
namespace {

template <class Function>
class DriverFunction {
 public:
  explicit DriverFunction(const char* name) {
    constexpr unsigned kVersion = 12000;  // The one that brought tensor maps.
    cudaDriverEntryPointQueryResult result;
    error_ = cudaGetDriverEntryPointByVersion(name, &address_, kVersion,
                                              cudaEnableDefault, &result);
    if (error_ == cudaSuccess && address_ == nullptr) {
      error_ = cudaErrorCallRequiresNewerDriver;
    }
  }

  // The driver and the runtime number their errors alike.
  template <class... Args>
  cudaError_t operator()(Args... args) const {
    if (error_ != cudaSuccess) return error_;
    return static_cast<cudaError_t>(
        reinterpret_cast<Function>(address_)(args...));
  }

 private:
  void* address_ = nullptr;
  cudaError_t error_;
};

// A launch's configuration, with the attributes that it points to.
class LaunchConfig {
 public:
  LaunchConfig(const KernelInfo& info, uint32_t blocks, cudaStream_t stream,
               bool dependent)
      : config_{.gridDim = {blocks, 1, 1},
                .blockDim = {static_cast<unsigned>(info.threads), 1, 1},
                .dynamicSmemBytes = static_cast<size_t>(info.shared_bytes),
                .stream = stream,
                .attrs = attributes_} {
    if (info.cluster_blocks > 1) {
      Add(cudaLaunchAttributeClusterDimension).clusterDim = {
          static_cast<unsigned>(info.cluster_blocks), 1, 1};
    }
    if (dependent) {
      Add(cudaLaunchAttributeProgrammaticStreamSerialization)
          .programmaticStreamSerializationAllowed = 1;
    }
  }
  LaunchConfig(const LaunchConfig&) = delete;
  LaunchConfig& operator=(const LaunchConfig&) = delete;

  const cudaLaunchConfig_t* get() const { return &config_; }

 private:
  cudaLaunchAttributeValue& Add(cudaLaunchAttributeID id) {
    attributes_[config_.numAttrs].id = id;
    return attributes_[config_.numAttrs++].val;
  }

  cudaLaunchAttribute attributes_[2] = {};
  cudaLaunchConfig_t config_;
};

// Only float types can fill with NaN. No type here changes the bits copied.
CUtensorMapDataType DataTypeOf(const TensorMapSpec& spec) {
  switch (spec.element_bytes) {
    case 1:
      return CU_TENSOR_MAP_DATA_TYPE_UINT8;
    case 2:
      return CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
    case 4:
      return CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
    default:
      return CU_TENSOR_MAP_DATA_TYPE_FLOAT64;
  }
}

// The driver numbers a size by its doublings: 0 is none and 1 is `smallest`.
template <class Enum>
Enum Doublings(int bytes, int smallest) {
  return static_cast<Enum>(
      std::bit_width(static_cast<unsigned>(bytes / smallest)));
}
static_assert(CU_TENSOR_MAP_SWIZZLE_32B == 1 &&
              CU_TENSOR_MAP_SWIZZLE_128B == 3);
static_assert(CU_TENSOR_MAP_L2_PROMOTION_L2_64B == 1 &&
              CU_TENSOR_MAP_L2_PROMOTION_L2_256B == 3);

}  // namespace

hipError_t DescribeChip(int ordinal, Chip* chip) {
  cudaDeviceProp properties;
  int memory_khz = 0;
  if (const auto error = cudaGetDeviceProperties(&properties, ordinal)) {
    return error;
  }
  if (const auto error = cudaDeviceGetAttribute(
          &memory_khz, cudaDevAttrMemoryClockRate, ordinal)) {
    return error;
  }
  constexpr double kTransfersPerClock = 2;
  *chip = {
      .name = properties.name,
      .architecture =
          "sm" + std::to_string(10 * properties.major + properties.minor),
      .older_architecture = properties.major >= 8 ? "sm80" : "",
      .shared_bytes = static_cast<int>(properties.sharedMemPerBlockOptin),
      .shared_bytes_per_multiprocessor =
          static_cast<int>(properties.sharedMemPerMultiprocessor),
      .memory_bytes_per_second =
          kTransfersPerClock * 1e3 * memory_khz * properties.memoryBusWidth / 8,
  };
  return cudaSuccess;
}

// The primary context is the one that the runtime API uses.
hipError_t OpenContext(int ordinal, Context* context) {
  static const DriverFunction<PFN_cuDeviceGet_v2000> kGet("cuDeviceGet");
  static const DriverFunction<PFN_cuDevicePrimaryCtxRetain_v7000> kRetain(
      "cuDevicePrimaryCtxRetain");
  CUdevice device = 0;
  if (const auto error = kGet(&device, ordinal)) return error;
  CUcontext primary = nullptr;
  const auto error = kRetain(&primary, device);
  *context = BitCast<Context>(primary);
  return error;
}

hipError_t GetCurrentContext(Context* context) {
  static const DriverFunction<PFN_cuCtxGetCurrent_v4000> kGet(
      "cuCtxGetCurrent");
  CUcontext current = nullptr;
  const auto error = kGet(&current);
  *context = BitCast<Context>(current);
  return error;
}

hipError_t SetCurrentContext(Context context) {
  static const DriverFunction<PFN_cuCtxSetCurrent_v4000> kSet(
      "cuCtxSetCurrent");
  return kSet(BitCast<CUcontext>(context));
}

hipError_t LoadKernel(const Kernel& kernel, int multiprocessors,
                      int* resident_blocks) {
  const KernelInfo& info = kernel.info;
  // Asking for a kernel's attributes is what loads it. The limit set below is
  // the same on every call, so threads cannot undo one another.
  cudaFuncAttributes attributes;
  if (const auto error = cudaFuncGetAttributes(&attributes, kernel.gpu_entry)) {
    return error;
  }
  *resident_blocks = 0;
  if (info.threads > attributes.maxThreadsPerBlock) return cudaSuccess;
  if (const auto error = cudaFuncSetAttribute(
          kernel.gpu_entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
          info.shared_bytes)) {
    return error;
  }
  int count = 0;
  if (info.cluster_blocks > 1) {
    const LaunchConfig config(info, info.cluster_blocks * multiprocessors,
                              nullptr, /*dependent=*/false);
    const auto error =
        cudaOccupancyMaxActiveClusters(&count, kernel.gpu_entry, config.get());
    *resident_blocks = count * info.cluster_blocks;
    return error;
  }
  const auto error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &count, kernel.gpu_entry, info.threads, info.shared_bytes);
  *resident_blocks = count * multiprocessors;
  return error;
}

hipError_t LaunchKernel(const Kernel& kernel, const void* params,
                        uint32_t blocks, hipStream_t stream, bool dependent) {
  const LaunchConfig config(kernel.info, blocks, stream, dependent);
  void* arguments[] = {const_cast<void*>(params)};
  return cudaLaunchKernelExC(config.get(), kernel.gpu_entry, arguments);
}

hipError_t EncodeTensorMap(const TensorMapSpec& spec, TensorMap* map) {
  static const DriverFunction<PFN_cuTensorMapEncodeTiled_v12000> kEncode(
      "cuTensorMapEncodeTiled");
  cuuint64_t extents[kMaxTensorMapRank];
  cuuint64_t stride_bytes[kMaxTensorMapRank];
  cuuint32_t box[kMaxTensorMapRank];
  cuuint32_t element_steps[kMaxTensorMapRank];
  for (int axis = 0; axis < kMaxTensorMapRank; ++axis) {
    extents[axis] = spec.extents[axis];
    stride_bytes[axis] = spec.stride_bytes[axis];
    box[axis] = spec.box[axis];
    element_steps[axis] = 1;
  }
  CUtensorMap encoded = {};
  const auto error = kEncode(
      &encoded, DataTypeOf(spec), spec.rank, const_cast<void*>(spec.base),
      extents, stride_bytes + 1, box, element_steps,
      CU_TENSOR_MAP_INTERLEAVE_NONE,
      Doublings<CUtensorMapSwizzle>(spec.swizzle_bytes, 32),
      Doublings<CUtensorMapL2promotion>(spec.l2_promotion_bytes, 64),
      spec.fill_with_nan ? CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA
                         : CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  *map = BitCast<TensorMap>(encoded);
  return error;
}

}  // namespace weft::vendor
