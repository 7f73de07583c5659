// Blueprints for architectures with range-checked loads and 16 x 16 matrix
// instructions. Each choice follows from the architecture's facts.

#ifndef WEFT_MATMUL_KERNELS_RANGED_H_
#define WEFT_MATMUL_KERNELS_RANGED_H_

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/spec.h"
#include "weft/matmul/stage/layout.h"
#include "weft/matmul/tile/major.h"
#include "weft/platform/architecture.h"
#include "weft/platform/language.h"

namespace weft {
namespace ranged {

// A copy of 4 bytes a lane takes four times the instructions of a load, which
// the largest block cannot spare. No copy transposes, so something else must.
constexpr bool CopiesDirectly(const Architecture& device, int bytes, int side,
                              Majors majors) {
  if (device.async_copy_bytes == 0 || bytes > 2) return false;
  if (device.async_copy_bytes < 16 && side == 256) return false;
  return (majors.lhs == Major::kK && majors.rhs == Major::kK) ||
         (device.has_transposing_load && bytes == 2);
}

constexpr Blueprint Outline(const Architecture& device, int bytes, int side,
                            bool direct) {
  const auto block = [&](int depth_bytes) {
    return Shape{side, side, depth_bytes / bytes};
  };
  // Several small blocks share a multiprocessor, and hide each other's waits.
  if (device.warp_size == 32 || bytes > 2) {
    return {.block = block(64),
            .partitions = {.m = 2, .n = 2},
            .pipeline = Pipeline::kMultiStage,
            .stages = 2,
            .resident_blocks = 2};
  }
  // Where three stages fit, a warp can have its matrix unit to itself. It then
  // loads a slice ahead, and its step is as deep as the stages allow.
  const int depth_bytes = device.shared_bytes / (3 * 2 * side) / 128 * 128;
  if (direct && depth_bytes > 0) {
    return {.block = block(Min(depth_bytes, 256)),
            .partitions = {.m = 2, .n = 2},
            .loop = {.buffering = Buffering::kSliceAhead},
            .pipeline = Pipeline::kMultiStage,
            .stages = 3};
  }
  return {.block = block(128),
          .partitions = {.m = 2, .n = 4},
          .pipeline = Pipeline::kPingPong,
          .stages = direct ? 2 : 1,
          .resident_blocks = side == 256 || direct ? 1 : 2};
}

constexpr Operand OperandFor(const Spec& spec, Major major, bool direct) {
  const Shape block = spec.blueprint.block;
  const int bytes = spec.ElementBytes();
  Operand operand = {.major = major,
                     .stage = {.swizzle_bytes = Min(128, block.k * bytes)}};
  if (direct) {
    operand.copy = Copy::kAsync;
    operand.vector_bytes = spec.architecture.async_copy_bytes;
  }
  if (major == Major::kK) {
    // A warp of 32 may read its rhs from slices 0 to 3 and 8 to 11 at once.
    if (spec.architecture.warp_size == 32) {
      operand.stage.key = SwizzleKey::kFolded;
    }
  } else if (bytes > 2) {
    // Read by element: 16 lanes from each of slices that lie 16 bytes of k
    // apart.
    operand.stage = {.padding_bytes = bytes * bytes};
  } else if (direct) {
    operand.stage = {.swizzle_bytes = 128, .key = SwizzleKey::kSkipping};
  } else {
    // Vectors are as wide as gives each thread one patch.
    operand.vector_bytes = block.m * block.k * bytes * bytes /
                           (spec.LoadingThreads() * kPatchDepthBytes);
    operand.stage.key = SwizzleKey::kFolded;
    operand.transposes = true;
  }
  return operand;
}

}  // namespace ranged

// A square block of 64, 128 or 256 a side.
constexpr Blueprint Ranged(Majors majors, const Architecture& device,
                           InputType input, int side) {
  const int bytes = BytesOf(input.dtype);
  const bool direct = ranged::CopiesDirectly(device, bytes, side, majors);
  Spec spec = {device, input, ranged::Outline(device, bytes, side, direct)};
  Blueprint& blueprint = spec.blueprint;
  blueprint.tile = TileKind::kWarpMatrix;
  blueprint.chain = 16 / spec.LaneOperandBytes();
  blueprint.lhs = ranged::OperandFor(spec, majors.lhs, direct);
  blueprint.rhs = ranged::OperandFor(spec, majors.rhs, direct);
  blueprint.writer = bytes == 2 ? Writer::kVector : Writer::kElement;
  return blueprint;
}

}  // namespace weft

#endif  // WEFT_MATMUL_KERNELS_RANGED_H_
