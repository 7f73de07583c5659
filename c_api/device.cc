// The C functions for devices and their memory.

#include "weft/c_api/device.h"

#include <utility>

#include "weft/c_api/boundary.h"
#include "weft/runtime/simulator.h"

using weft::c_api::Guarded;

namespace {

DLDeviceType TypeOf(const weft::DeviceInfo& info) {
  if (info.simulated) return kDLExtDev;
  return info.architecture.vendor == weft::Vendor::kNvidia ? kDLCUDA : kDLROCM;
}

template <class Opener>
weft_status Open(int ordinal, weft_device** device, Opener open) {
  return Guarded([&]() -> absl::Status {
    WEFT_REQUIRE_POINTER(device);
    *device = nullptr;
    WEFT_ASSIGN_OR_RETURN(auto opened, open());
    const DLDevice place = {TypeOf(opened->info()), ordinal};
    *device = new weft_device{std::move(opened), place};
    return absl::OkStatus();
  });
}

}  // namespace

weft_status weft_open_gpu(int ordinal, weft_device** device) {
  return Open(ordinal, device, [&] { return weft::OpenGpu(ordinal); });
}

weft_status weft_open_simulator(const char* architecture,
                                weft_device** device) {
  return Open(0, device, [&]() -> decltype(weft::OpenSimulator("")) {
    WEFT_REQUIRE_POINTER(architecture);
    return weft::OpenSimulator(architecture);
  });
}

void weft_close(weft_device* device) { delete device; }

weft_status weft_dlpack_device(const weft_device* device, DLDevice* place) {
  return Guarded([&] {
    WEFT_REQUIRE_POINTER(device);
    WEFT_REQUIRE_POINTER(place);
    *place = device->place;
    return absl::OkStatus();
  });
}

weft_status weft_allocate(weft_device* device, int64_t bytes, void** data) {
  return Guarded([&]() -> absl::Status {
    WEFT_REQUIRE_POINTER(data);
    *data = nullptr;
    WEFT_REQUIRE_POINTER(device);
    WEFT_ASSIGN_OR_RETURN(weft::Buffer buffer, device->device->Allocate(bytes));
    void* const start = buffer.data();
    const std::scoped_lock lock(device->mutex);
    device->buffers.emplace(start, std::move(buffer));
    *data = start;
    return absl::OkStatus();
  });
}

weft_status weft_free(weft_device* device, void* data) {
  return Guarded([&] {
    WEFT_REQUIRE_POINTER(device);
    const std::scoped_lock lock(device->mutex);
    if (data == nullptr || device->buffers.erase(data) > 0) {
      return absl::OkStatus();
    }
    return weft::Invalid("data is %p, which is no allocation of this device",
                         data);
  });
}

weft_status weft_copy_to_device(weft_device* device, void* to, const void* from,
                                int64_t bytes) {
  return Guarded([&] {
    WEFT_REQUIRE_POINTER(device);
    return device->device->CopyToDevice(to, from, bytes);
  });
}

weft_status weft_copy_to_host(weft_device* device, void* to, const void* from,
                              int64_t bytes) {
  return Guarded([&] {
    WEFT_REQUIRE_POINTER(device);
    return device->device->CopyToHost(to, from, bytes);
  });
}

weft_status weft_synchronize(weft_device* device, void* stream) {
  return Guarded([&] {
    WEFT_REQUIRE_POINTER(device);
    return device->device->Synchronize(stream);
  });
}
