// Every rule that a blueprint must keep, worded once for the host's errors and
// the compiler's.

#ifndef WEFT_MATMUL_GLOBAL_RULES_H_
#define WEFT_MATMUL_GLOBAL_RULES_H_

#include <cstdint>

namespace weft {

// DEVICE rules fail because this architecture lacks something; BLUEPRINT rules
// would fail on any.
// clang-format off
#define WEFT_FOR_EACH_RULE(DEVICE, BLUEPRINT) \
  DEVICE(kNoWarpMatrix, "the device has no warp matrix instruction for this type") \
  DEVICE(kNoWarpgroupMatrix, "the device has no warpgroup matrix instruction for this type") \
  DEVICE(kNoAsyncCopy, "the device has no asynchronous copy of this width") \
  DEVICE(kNoBulkCopy, "the device has no bulk copies, tensor maps or clusters") \
  DEVICE(kNoSharedBarriers, "the device has no barriers in shared memory, which a specialized pipeline needs") \
  DEVICE(kNoRangeLoads, "the device lacks the range-checked loads and bare barrier that ping-pong and transposing copies are built on") \
  DEVICE(kChain, "only warp matrix tiles chain instructions, and only until a lane holds 16 bytes") \
  DEVICE(kCopiesInFlight, "the device can count at most 63 copies in flight") \
  DEVICE(kSharedMemory, "the device has too little shared memory for these stages") \
  BLUEPRINT(kPositive, "block, chain, partitions, cluster, stages, teams, splits and resident blocks must be positive") \
  BLUEPRINT(kTf32Tile, "TF32 needs a matrix instruction") \
  BLUEPRINT(kTilesDivideBlock, "each partition must be whole tiles") \
  BLUEPRINT(kThreads, "a block has at most 1024 threads") \
  BLUEPRINT(kVectorTileMajor, "a warp vector tile needs both operands contiguous in k") \
  BLUEPRINT(kWarpgroupWidth, "a warpgroup tile is a multiple of 8 wide, up to 256") \
  BLUEPRINT(kWarpgroupRegisters, "a warpgroup's sums must leave 40 of each thread's registers free") \
  BLUEPRINT(kWarpgroupStage, "a warpgroup tile reads strided, swizzled stages, in whole panels where m or n is contiguous") \
  BLUEPRINT(kWarpgroupLoop, "a warpgroup tile holds one rhs fragment, and a ring's loads follow it at Placement::kFinish") \
  BLUEPRINT(kVectorWidth, "an access is a power of two of whole elements, up to 16 bytes, and divides a panel's slices") \
  BLUEPRINT(kSwizzle, "a swizzle is 32, 64 or 128 bytes, and divides the stage's slices") \
  BLUEPRINT(kSwizzleKey, "a skipping or folded key needs a strided stage of 32 or more slices, a swizzle of 64 or 128 bytes, and no tensor map or warpgroup tile") \
  BLUEPRINT(kPadding, "padding is a multiple of 16 bytes, on slices that are one too, and excludes a swizzle") \
  BLUEPRINT(kSplitTiles, "a split by tiles needs whole vectors in a tile's slices") \
  BLUEPRINT(kStridedSplit, "a strided split needs the threads to divide the stage's vectors") \
  BLUEPRINT(kTilewiseSplit, "a tilewise split needs the warps to divide the stage's tiles") \
  BLUEPRINT(kOrderedSplit, "an ordered split is for lhs, with one column of warp partitions that load for themselves") \
  BLUEPRINT(kCooperativeSplit, "a cooperative split needs equal runs in a slice") \
  BLUEPRINT(kUnitCountSplit, "maximize-unit-count needs the slices to divide the threads, and a slice's threads its vectors") \
  BLUEPRINT(kMixedCopies, "operands share one asynchronous copy, and tensor maps serve both or neither") \
  BLUEPRINT(kLaneOrderStage, "copies in lane order move 4 or 16 bytes, by a strided split, into a stage without padding") \
  BLUEPRINT(kTransposingCopy, "a transposing copy takes 8- or 16-bit vectors along m or n through registers, by a strided split, in whole squares of patches whose counts are powers of two") \
  BLUEPRINT(kBulkStage, "a bulk copy moves 16-byte vectors into a strided stage without a swizzle") \
  BLUEPRINT(kTensorMapStage, "a tensor map moves 16-byte vectors into a strided stage without padding, and has no work split") \
  BLUEPRINT(kTensorMapBox, "a tensor map's box has at most 256 elements a side, and each block's share is whole groups of 8 slices") \
  BLUEPRINT(kCluster, "a cluster has at most 8 blocks, and needs tensor maps and a specialized pipeline") \
  BLUEPRINT(kTeams, "a specialized pipeline has one or two teams; in any other, each of several teams is one warp without bulk copies") \
  BLUEPRINT(kDepthSplit, "splitting k needs one team, no multicast and no tensor-map writer; among warps also no warpgroup, producers or cluster, and in a cluster producers must load boxes") \
  BLUEPRINT(kShiftedCopy, "a shifted copy moves 16-byte vectors of a 16-bit type through registers, in a simple or specialized pipeline") \
  BLUEPRINT(kStageCount, "a simple pipeline has one stage, an ordered one two, and the others at least two") \
  BLUEPRINT(kPingPongPipeline, "a ping-pong pipeline has one stage filled through registers or two by asynchronous copies, and even numbers of warps and of tile columns, with the plain partition loop") \
  BLUEPRINT(kOrderedPipeline, "an ordered pipeline needs an ordered split of lhs") \
  BLUEPRINT(kNarrowWarpgroup, "a warpgroup tile of an 8-bit type reads both operands from stages along k, and is a multiple of 16 wide") \
  BLUEPRINT(kLoopCopy, "a looped copy reads by element into a stage along k, four for each thread at a time, in a simple pipeline") \
  BLUEPRINT(kUnpromotedFp8, "sums of FP8 must be promoted, by block or by column") \
  BLUEPRINT(kPromotion, "promotion needs a matrix tile that reads stages along k, the plain partition loop, and steps of 128 of an 8-bit type or 96 of bf16 terms; only terms can ping-pong") \
  BLUEPRINT(kPromotionByBlock, "promotion by block needs a partition whose width divides 128") \
  BLUEPRINT(kDecoding, "packed weights need a 16-bit matrix tile whose lhs is in registers, whole slabs in partitions of a power of two, a rhs along k, and no copies in lane order, cluster or promotion") \
  BLUEPRINT(kPackedWriter, "vector and tensor-map writers need a 16-bit type or an 8-bit one along k, a matrix tile (for packed weights a warpgroup's) and partitions a multiple of 16 wide, up to 256")
// clang-format on

enum class Rule : uint8_t {
  kNone,
#define WEFT_RULE(name, text) name,
  WEFT_FOR_EACH_RULE(WEFT_RULE, WEFT_RULE)
#undef WEFT_RULE
};

constexpr const char* Describe(Rule rule) {
#define WEFT_RULE(name, text) \
  if (rule == Rule::name) return text;
  WEFT_FOR_EACH_RULE(WEFT_RULE, WEFT_RULE)
#undef WEFT_RULE
  return "";
}

constexpr bool IsDeviceLimit(Rule rule) {
  return rule != Rule::kNone && rule < Rule::kPositive;
}

// Instantiating this with a broken rule gives one error, in the rule's words.
template <Rule kBroken>
constexpr bool Enforce() {
#define WEFT_RULE(name, text) static_assert(kBroken != Rule::name, text);
  WEFT_FOR_EACH_RULE(WEFT_RULE, WEFT_RULE)
#undef WEFT_RULE
  return true;
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_RULES_H_
