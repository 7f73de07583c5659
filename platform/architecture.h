// What each GPU architecture has, as plain data that the host, the compilers
// and the simulator all read.

#ifndef WEFT_PLATFORM_ARCHITECTURE_H_
#define WEFT_PLATFORM_ARCHITECTURE_H_

#include <cstdint>

#include "weft/platform/numeric.h"

namespace weft {

// The extents of a product: lhs is m x k and rhs is k x n.
struct Shape {
  int m = 0;
  int n = 0;
  int k = 0;

  friend constexpr bool operator==(Shape, Shape) = default;
};

// How a warp copies global memory to shared memory without its registers.
enum class AsyncCopy : uint8_t {
  kNone,
  kPerLane,    // Each lane names its own destination: cp.async.
  kLaneOrder,  // Lanes land in order from one base: direct-to-LDS.
};

// The shape of `Arch::Mma<T>` for each input type; all zero where it is absent.
struct WarpMatrixShapes {
  // Whether it is an 8-bit float that has to become WidenedTypeOf(it) first.
  constexpr bool MustWiden(DType dtype) const {
    return IsFp8(dtype) && (fp8.k == 0 || IsFnuz(dtype) != fp8_is_fnuz);
  }
  // `shortens` is for f32, and asks for TF32.
  constexpr Shape For(DType dtype, bool shortens) const {
    if (IsFp8(dtype)) return MustWiden(dtype) ? Shape{} : fp8;
    if (dtype == DType::kF32) return shortens ? tf32 : f32;
    if (dtype == DType::kF64) return f64;
    if (dtype == DType::kI8) return i8;
    return BytesOf(dtype) == 2 ? half : Shape{};
  }

  const char* instruction = "";
  Shape half;  // f16 and bf16.
  Shape tf32;
  Shape f32;
  Shape f64;
  Shape i8;
  Shape fp8;  // Of e4m3 and e5m2, or else of their fnuz forms.
  bool fp8_is_fnuz = false;
};

enum class Vendor : uint8_t { kNvidia, kAmd };

struct Architecture {
  const char* name = "";
  int warp_size = 32;
  int shared_bytes = 0;  // The most that one block may have.
  int shared_bytes_per_multiprocessor = 0;
  int shared_alignment = 16;  // What is promised of a block's shared memory.
  int multiprocessors = 0;    // Of a typical part; the simulator reports it.
  int shared_banks = 32;      // Of 4 bytes each.
  int chiplets = 1;  // Each has its own L2 cache, and they take blocks in turn.
  WarpMatrixShapes warp_matrix;
  AsyncCopy async_copy = AsyncCopy::kNone;
  int async_copy_bytes = 0;      // The most that one lane moves.
  bool has_range_loads = false;  // With a bare barrier and warp priorities.
  bool has_transposing_load = false;  // Of 4 x 16 items, from shared memory.
  bool has_shared_barriers = false;
  bool has_bulk_copy = false;  // Tensor maps, byte-counting barriers, clusters.
  bool has_warpgroup_matrix = false;
  bool has_fp8_packing = false;  // To the forms that `fp8_is_fnuz` names.
  bool has_dependent_launch = false;
  Vendor vendor = Vendor::kNvidia;
};

inline constexpr Architecture kSm80 = {
    .name = "sm80",
    .shared_bytes = 163 * 1024,
    .shared_bytes_per_multiprocessor = 164 * 1024,
    .multiprocessors = 108,
    .warp_matrix = {.instruction = "mma",
                    .half = {16, 8, 16},
                    .tf32 = {16, 8, 8},
                    .f64 = {8, 8, 4},
                    .i8 = {16, 8, 32}},
    .async_copy = AsyncCopy::kPerLane,
    .async_copy_bytes = 16,
    .has_shared_barriers = true,
};

// The instructions of sm80, and FP8, on a part with less shared memory.
constexpr Architecture SmallSm80(const char* name, int multiprocessors) {
  Architecture facts = kSm80;
  facts.name = name;
  facts.shared_bytes = 99 * 1024;
  facts.shared_bytes_per_multiprocessor = 100 * 1024;
  facts.multiprocessors = multiprocessors;
  facts.warp_matrix.fp8 = {16, 8, 32};
  facts.has_fp8_packing = true;
  return facts;
}

inline constexpr Architecture kSm89 = SmallSm80("sm89", 128);
inline constexpr Architecture kSm120 = SmallSm80("sm120", 170);

inline constexpr Architecture kSm90 = [] {
  Architecture facts = kSm80;
  facts.name = "sm90";
  facts.shared_bytes = 227 * 1024;
  facts.shared_bytes_per_multiprocessor = 228 * 1024;
  facts.multiprocessors = 132;
  facts.warp_matrix.f64 = {16, 8, 8};
  facts.has_bulk_copy = true;
  facts.has_warpgroup_matrix = true;
  facts.has_dependent_launch = true;
  facts.has_fp8_packing = true;
  return facts;
}();

inline constexpr Architecture kGfx90a = {
    .name = "gfx90a",
    .warp_size = 64,
    .shared_bytes = 64 * 1024,
    .shared_bytes_per_multiprocessor = 64 * 1024,
    .shared_alignment = 1024,
    .multiprocessors = 104,
    .warp_matrix = {.instruction = "mfma",
                    .half = {16, 16, 16},
                    .f32 = {16, 16, 4},
                    .f64 = {16, 16, 4},
                    .i8 = {16, 16, 16}},
    .async_copy = AsyncCopy::kLaneOrder,
    .async_copy_bytes = 4,
    .has_range_loads = true,
    .vendor = Vendor::kAmd,
};

inline constexpr Architecture kGfx942 = [] {
  Architecture facts = kGfx90a;
  facts.name = "gfx942";
  facts.multiprocessors = 304;
  facts.chiplets = 8;
  facts.warp_matrix.tf32 = {16, 16, 8};
  facts.warp_matrix.i8 = {16, 16, 32};
  facts.warp_matrix.fp8 = {16, 16, 32};
  facts.warp_matrix.fp8_is_fnuz = true;
  facts.has_fp8_packing = true;
  return facts;
}();

inline constexpr Architecture kGfx950 = [] {
  Architecture facts = kGfx90a;
  facts.name = "gfx950";
  facts.shared_bytes = facts.shared_bytes_per_multiprocessor = 160 * 1024;
  facts.multiprocessors = 256;
  facts.shared_banks = 64;
  facts.chiplets = 8;
  facts.warp_matrix.half = {16, 16, 32};
  facts.warp_matrix.i8 = {16, 16, 64};
  facts.warp_matrix.fp8 = {16, 16, 32};
  facts.async_copy_bytes = 16;
  facts.has_transposing_load = true;
  facts.has_fp8_packing = true;
  return facts;
}();

// An RDNA multiprocessor is a pair of compute units.
constexpr Architecture Rdna(const char* name, int multiprocessors) {
  return {.name = name,
          .shared_bytes = 64 * 1024,
          .shared_bytes_per_multiprocessor = 128 * 1024,
          .shared_alignment = 1024,
          .multiprocessors = multiprocessors,
          .warp_matrix = {.instruction = "wmma",
                          .half = {16, 16, 16},
                          .i8 = {16, 16, 16}},
          .has_range_loads = true,
          .vendor = Vendor::kAmd};
}

inline constexpr Architecture kGfx1100 = Rdna("gfx1100", 48);
inline constexpr Architecture kGfx1201 = [] {
  Architecture facts = Rdna("gfx1201", 32);
  facts.warp_matrix.fp8 = {16, 16, 16};
  facts.has_fp8_packing = true;
  return facts;
}();

inline constexpr const Architecture* kArchitectures[] = {
    &kSm80,   &kSm89,   &kSm90,    &kSm120,  &kGfx90a,
    &kGfx942, &kGfx950, &kGfx1100, &kGfx1201};

inline constexpr int kWarpgroupThreads = 128;
inline constexpr int kMaxBlockThreads = 1024;
inline constexpr int kMaxClusterBlocks = 8;
inline constexpr int kMaxBoxSide = 256;  // Of a tensor map, in elements.

}  // namespace weft

#endif  // WEFT_PLATFORM_ARCHITECTURE_H_
