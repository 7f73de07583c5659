// A compiled kernel, as the host sees it. In source, a kernel is a type:
//
//   template <class Arch>
//   struct Scale {
//     static constexpr KernelInfo kInfo = {.name = "scale", .threads = 128};
//     using Params = ScaleParams;
//     static WEFT_DEVICE void Run(const Params& params);
//   };
//
// Grids and blocks have one dimension.

#ifndef WEFT_PLATFORM_KERNEL_H_
#define WEFT_PLATFORM_KERNEL_H_

#include <cstdint>

#include "weft/platform/architecture.h"
#include "weft/platform/registry.h"

namespace weft {

// Text that can be put together at compile time.
class KernelName {
 public:
  constexpr KernelName(const char* text = "") { *this << text; }

  constexpr KernelName& operator<<(const char* text) {
    for (; *text != '\0'; ++text) text_[size_++] = *text;
    return *this;
  }
  constexpr KernelName& operator<<(int number) {
    if (number >= 10) *this << number / 10;
    text_[size_++] = static_cast<char>('0' + number % 10);
    return *this;
  }

  constexpr const char* c_str() const { return text_; }

  // A hash (FNV-1a) that is part of the symbol of a kernel's GPU entry point,
  // by which its machine code can be found.
  constexpr uint32_t Fingerprint() const {
    uint32_t hash = 2166136261U;
    for (int i = 0; i < size_; ++i) hash = (hash ^ text_[i]) * 16777619U;
    return hash;
  }

 private:
  char text_[160] = {};
  int size_ = 0;
};

struct KernelInfo {
  KernelName name;
  int threads = 0;
  int shared_bytes = 0;
  int cluster_blocks = 1;
  // The compiler leaves registers for this many blocks on a multiprocessor.
  int resident_blocks = 1;
};

struct Kernel {
  KernelInfo info;
  const char* architecture = "";
  int params_bytes = 0;
  // Exactly one is set: the GPU entry point, or one simulated thread.
  const void* gpu_entry = nullptr;
  void (*simulated_entry)(const void* params) = nullptr;
};

}  // namespace weft

#endif  // WEFT_PLATFORM_KERNEL_H_
