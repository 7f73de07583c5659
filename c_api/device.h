// What a C program's device handle points to.

#ifndef WEFT_C_API_DEVICE_H_
#define WEFT_C_API_DEVICE_H_

#include <map>
#include <memory>
#include <mutex>

#include "weft/c_api/weft.h"
#include "weft/runtime/device.h"

struct weft_device {  // NOLINT(readability-identifier-naming): C's name.
  std::unique_ptr<weft::Device> device;
  DLDevice place;

  std::mutex mutex;  // Guards `buffers`, which go before the device does.
  std::map<void*, weft::Buffer> buffers;
};

#endif  // WEFT_C_API_DEVICE_H_
