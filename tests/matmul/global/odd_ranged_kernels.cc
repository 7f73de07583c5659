// The parts that kernels/ranged.h uses, in combinations that it leaves out.

#include "weft/matmul/kernels/catalogue.h"

namespace weft::test {
namespace {

constexpr Operand Direct(Major major, StageFormat stage = {}) {
  return {major, Copy::kAsync, Split::kStrided, 4, stage};
}

constexpr Operand Turned(int vector_bytes) {
  return {
      .major = Major::kMn, .vector_bytes = vector_bytes, .transposes = true};
}

// Extents that are no power of two, filled and drained at every step.
struct Simple {
  static constexpr Blueprint kBlueprint = {
      .block = {48, 96, 16},
      .tile = TileKind::kWarpMatrix,
      .partitions = {3, 1},
      .lhs = Direct(Major::kMn),
      .rhs = Direct(Major::kK, {Arrangement::kTiledByColumn})};
};

// Loads and counted copies in one ring, and two patches for each thread.
struct Mixed {
  static constexpr Blueprint kBlueprint = {
      .block = {64, 32, 32},
      .tile = TileKind::kWarpMatrix,
      .partitions = {2, 1},
      .pipeline = Pipeline::kMultiStage,
      .stages = 4,
      .lhs = Turned(4),
      .rhs = Direct(Major::kK, {.swizzle_bytes = 64})};
};

// One k slice, and vectors of one element.
struct ShallowPingPong {
  static constexpr Blueprint kBlueprint = {
      .block = {64, 32, 4},
      .tile = TileKind::kWarpMatrix,
      .partitions = {2, 1},
      .pipeline = Pipeline::kPingPong,
      .lhs = {.vector_bytes = 8},
      .rhs = {.major = Major::kMn, .vector_bytes = 8}};
};

const Catalogued<F16, Simple> kSimple;
const Catalogued<Bf16, Mixed> kMixed;
const Catalogued<double, ShallowPingPong> kShallow;

}  // namespace
}  // namespace weft::test
