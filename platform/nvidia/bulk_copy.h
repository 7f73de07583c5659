// The tensor memory accelerator: one thread moves a whole box or run of bytes.
// Loads credit their bytes to a barrier; stores finish in groups.

#ifndef WEFT_PLATFORM_NVIDIA_BULK_COPY_H_
#define WEFT_PLATFORM_NVIDIA_BULK_COPY_H_

#include <cstdint>

#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"
#include "weft/platform/tensor_map.h"

namespace weft::nvidia {

// With kEvictFirst, what is loaded is the first to leave L2, and spares what is
// reused.
#define WEFT_HINTED_LOAD(instruction, operands, ...)                           \
  if constexpr (kEvictFirst) {                                                 \
    asm volatile(                                                              \
        "{ .reg .b64 policy;\n"                                                \
        "createpolicy.fractional.L2::evict_first.b64 policy, "                 \
        "1.0;\n" instruction                                                   \
        ".mbarrier::complete_tx::bytes.L2::cache_hint " operands ", policy; }" \
        :                                                                      \
        : __VA_ARGS__                                                          \
        : "memory");                                                           \
  } else                                                                       \
    asm volatile(instruction ".mbarrier::complete_tx::bytes " operands ";"     \
                 :                                                             \
                 : __VA_ARGS__                                                 \
                 : "memory")

// Boxes take all five coordinates, innermost first, so their maps have rank 5.
// The innermost must fall on a multiple of 16 bytes, and a box's shared address
// on one of 128.
struct BulkCopy {
  using BoxCoord = Array<int32_t, kMaxTensorMapRank>;

  static WEFT_DEVICE void PrefetchTensorMap(const TensorMap& map) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
  }

  template <bool kEvictFirst = false>
  static WEFT_DEVICE void LoadBox(SharedAddress to, const TensorMap& map,
                                  BoxCoord at, SharedAddress barrier) {
    WEFT_HINTED_LOAD("cp.async.bulk.tensor.5d.shared::cluster.global",
                     "[%0], [%1, {%2, %3, %4, %5, %6}], [%7]", "r"(to.bytes),
                     "l"(&map), "r"(at[0]), "r"(at[1]), "r"(at[2]), "r"(at[3]),
                     "r"(at[4]), "r"(barrier.bytes));
  }

  // These bring what a load would read into L2, and may do so while an earlier
  // launch is still writing it.
  static WEFT_DEVICE void PrefetchBox(const TensorMap& map, BoxCoord at) {
    asm volatile(
        "cp.async.bulk.prefetch.tensor.5d.L2.global [%0, {%1, %2, %3, %4, %5}];"
        :
        : "l"(&map), "r"(at[0]), "r"(at[1]), "r"(at[2]), "r"(at[3]), "r"(at[4])
        : "memory");
  }
  static WEFT_DEVICE void PrefetchBulk(const void* from, int bytes) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;"
                 :
                 : "l"(__cvta_generic_to_global(from)), "r"(bytes)
                 : "memory");
  }

  // The box lands, and is credited, in each cluster block whose bit is set.
  static WEFT_DEVICE void MulticastBox(SharedAddress to, const TensorMap& map,
                                       BoxCoord at, SharedAddress barrier,
                                       uint16_t blocks) {
    asm volatile(
        "cp.async.bulk.tensor.5d.shared::cluster.global"
        ".mbarrier::complete_tx::bytes.multicast::cluster"
        " [%0], [%1, {%2, %3, %4, %5, %6}], [%7], %8;"
        :
        : "r"(to.bytes), "l"(&map), "r"(at[0]), "r"(at[1]), "r"(at[2]),
          "r"(at[3]), "r"(at[4]), "r"(barrier.bytes), "h"(blocks)
        : "memory");
  }

  // Size and both addresses are multiples of 16.
  template <bool kEvictFirst = false>
  static WEFT_DEVICE void LoadBulk(SharedAddress to, const void* from,
                                   int bytes, SharedAddress barrier) {
    WEFT_HINTED_LOAD("cp.async.bulk.shared::cluster.global",
                     "[%0], [%1], %2, [%3]", "r"(to.bytes),
                     "l"(__cvta_generic_to_global(from)), "r"(bytes),
                     "r"(barrier.bytes));
  }

  // Clips at the tensor's edges, but within a row only to a whole 16 bytes.
  // No coordinate may be negative.
  static WEFT_DEVICE void StoreBox(const TensorMap& map, BoxCoord at,
                                   SharedAddress from) {
    asm volatile(
        "cp.async.bulk.tensor.5d.global.shared::cta.bulk_group"
        " [%0, {%1, %2, %3, %4, %5}], [%6];"
        :
        : "l"(&map), "r"(at[0]), "r"(at[1]), "r"(at[2]), "r"(at[3]), "r"(at[4]),
          "r"(from.bytes)
        : "memory");
  }
  static WEFT_DEVICE void CommitStores() {
    asm volatile("cp.async.bulk.commit_group;" ::: "memory");
  }
  // Waits until all of this thread's groups but the newest kPending have read
  // their shared memory.
  template <int kPending>
  static WEFT_DEVICE void WaitStoresRead() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(kPending)
                 : "memory");
  }

  // Orders this thread's earlier shared accesses before later bulk copies and
  // wgmmas, which a barrier alone does not.
  static WEFT_DEVICE void FenceAsyncProxy() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }
};

#undef WEFT_HINTED_LOAD

}  // namespace weft::nvidia

#endif  // WEFT_PLATFORM_NVIDIA_BULK_COPY_H_
