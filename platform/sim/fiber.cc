#include "weft/platform/sim/fiber.h"

#include <sys/mman.h>

#include <cstddef>

namespace weft::sim {
namespace {

constexpr size_t kMappedBytes = size_t{512} << 10;
// Below the stack, so that an overflow stops the program. A whole number of
// pages on any host.
constexpr size_t kGuardBytes = size_t{64} << 10;

}  // namespace

Stack::Stack(int number) {
  void* memory = mmap(nullptr, kMappedBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return;
  if (mprotect(memory, kGuardBytes, PROT_NONE) != 0) {
    munmap(memory, kMappedBytes);
    return;
  }
  memory_ = static_cast<std::byte*>(memory);
  top_ = memory_ + kMappedBytes - static_cast<size_t>(number % 64) * 11 * 64;
}

Stack::~Stack() {
  if (mapped()) munmap(memory_, kMappedBytes);
}

}  // namespace weft::sim
