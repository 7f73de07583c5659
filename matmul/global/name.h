// A kernel's name, which spells out its blueprint:
//
//   wgmma_bf16_128x256x64_p2x1_specialized4_km_tma_sw128_c2x1_tmaout
//
// is instruction, type, block, partitions, pipeline and stages, the major axes
// (k, or m for m or n), how operands are loaded, and what else is not default.

#ifndef WEFT_MATMUL_GLOBAL_NAME_H_
#define WEFT_MATMUL_GLOBAL_NAME_H_

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/spec.h"
#include "weft/platform/kernel.h"
#include "weft/platform/numeric.h"

namespace weft {
namespace naming {

// The word for an enumerator, given all of them in order.
template <class Enum, class... Words>
constexpr const char* Word(Enum value, Words... words) {
  const char* const all[] = {words...};
  return all[static_cast<int>(value)];
}

constexpr void Append(KernelName& name, const Operand& operand) {
  name << Word(operand.copy, "_regs", "_async", "_bulk", "_tma", "_loop");
  if (operand.transposes) name << "_turned";
  if (operand.shifts) name << "_shifted";
  if (operand.vector_bytes == 0) {
    name << "_any";
  } else if (operand.vector_bytes != 16) {
    name << "_v" << operand.vector_bytes;
  }
  name << Word(operand.split, "", "_cyclic", "_tilewise", "_ordered",
               "_cooperative", "_slices", "_units")
       << Word(operand.stage.arrangement, "", "_byrow", "_bycol", "_byowner");
  if (operand.stage.swizzle_bytes != 0) {
    name << "_sw" << operand.stage.swizzle_bytes
         << Word(operand.stage.key, "", "skip", "fold");
  }
  if (operand.stage.padding_bytes != 0) {
    name << "_pad" << operand.stage.padding_bytes;
  }
}

}  // namespace naming

constexpr KernelName NameOf(const Spec& spec) {
  using naming::Word;
  const Blueprint& b = spec.blueprint;
  KernelName name = spec.Instruction();
  name << Word(b.tile, "", "", "", "_rs", "_vector") << "_"
       << (spec.input.tf32 ? "tf32" : NameOf(spec.input.dtype));
  if (spec.Decodes()) name << "_" << NameOf(b.weights);
  name << Word(b.promotion, "", "_byblock", "_bycolumn", "_terms") << "_"
       << b.block.m << "x" << b.block.n << "x" << b.block.k << "_p"
       << b.partitions.m << "x" << b.partitions.n;
  if (b.loop.depth_splits > 1) name << "x" << b.loop.depth_splits;
  if (b.teams > 1) name << "_teams" << b.teams;
  name << Word(b.pipeline, "_simple", "_ring", "_ordered", "_specialized",
               "_pingpong")
       << b.stages << Word(b.lhs.major, "_k", "_m")
       << Word(b.rhs.major, "k", "m");
  naming::Append(name, b.lhs);
  Operand like_rhs = b.lhs;
  like_rhs.major = b.rhs.major;
  if (like_rhs != b.rhs) naming::Append(name, b.rhs);
  if (b.cluster.Count() > 1) name << "_c" << b.cluster.m << "x" << b.cluster.n;
  if (b.chain > 1) name << "_chain" << b.chain;
  if (b.splits_in_cluster) name << "_ck";
  name << Word(b.loop.buffering, "", "_tworhs", "_ahead")
       << Word(b.loop.scheduler, "", "_rotated")
       << Word(b.placement, "", "_end", "_finish", "_around")
       << Word(b.writer, "", "_vecout", "_tmaout");
  if (b.resident_blocks > 1) name << "_x" << b.resident_blocks;
  return name;
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_NAME_H_
