// Shows that each rule can fail: small listings that pass, each then spoiled in
// one place.

#include "weft/tests/machine_code/rules.h"

#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "weft/tests/machine_code/budget.h"
#include "weft/tests/machine_code/listing.h"

namespace weft::machine_code {
namespace {

std::string Times(int count, const std::string& lines) {
  std::string text;
  for (int i = 0; i < count; ++i) text += lines;
  return text;
}

// Lays code out as cuobjdump does, with each `label:` turned into an address.
// What comes before the first empty line is ptxas's log.
std::string AsListing(const std::string& source) {
  if (absl::StrContains(source, ".amdgcn_target")) return source;
  const size_t start = source.find("\n\n");
  std::string listing = source.substr(0, start + 1);
  std::vector<std::pair<std::string, std::string>> labels;
  int address = 0;
  for (const absl::string_view line :
       absl::StrSplit(source.substr(start), '\n', absl::SkipEmpty())) {
    if (line.back() == ':') {
      labels.emplace_back(absl::StrCat("`", line.substr(0, line.size() - 1)),
                          absl::StrFormat("0x%x", address));
    } else {
      absl::StrAppendFormat(&listing,
                            "  /*%04x*/  %s ;  /* 0x01 */\n  /* 0x02 */\n",
                            address, line);
      address += 16;
    }
  }
  return absl::StrReplaceAll(listing, labels);
}

constexpr char kLog[] = R"(ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function 'entry' for 'sm_90a'
ptxas info    : Function properties for entry
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 168 registers, used 1 barriers
	code for sm_90a
		Function : entry

)";

struct Sample {
  Spec spec;
  std::string source;
};

constexpr Spec Tuned(const Architecture& architecture, Copy copy) {
  const Operand operand = {.copy = copy, .stage = {.swizzle_bytes = 128}};
  return {architecture,
          {DType::kBf16},
          {.block = {128, 256, 64},
           .tile = TileKind::kWarpMatrix,
           .partitions = {2, 4},
           .pipeline = Pipeline::kMultiStage,
           .stages = 3,
           .lhs = operand,
           .rhs = operand}};
}

// The k loop lies in a loop over blocks, and its retry lies after the exit.
Sample Hopper() {
  Spec spec = Tuned(kSm90, Copy::kTensorMap);
  spec.blueprint.tile = TileKind::kWarpgroupMatrix;
  spec.blueprint.partitions = {2, 1};
  spec.blueprint.pipeline = Pipeline::kSpecialized;
  spec.blueprint.cluster = {2, 1};
  spec.blueprint.writer = Writer::kTensorMap;
  return {spec, absl::StrCat(
                    kLog, R"(@P0 BRA `block
USETMAXREG.DEALLOC.CTAPOOL 0x28
UTMALDG.5D.MULTICAST [UR8], [UR18], UR4
EXIT
block:
USETMAXREG.TRY_ALLOC.CTAPOOL UP0, 0xe8
step:
SYNCS.PHASECHK.TRANS64.TRYWAIT P2, [UR4], R2
@!P2 BRA `retry
ready:
)",
                    Times(4, "HGMMA.64x256x16.F32.BF16 R24, gdesc[UR8], R24\n"),
                    R"(NOP
WARPGROUP.DEPBAR.LE gsb0, 0x1
@P1 BRA `step
WARPGROUP.DEPBAR.LE gsb0, 0x0
STSM.16.M88.4 [R0], R4
R2UR UR8, R0
UTMASTG.5D [UR8], [UR6]
BRA.U !UP0, `block
EXIT
retry:
SYNCS.PHASECHK.TRANS64.TRYWAIT P2, [UR4], R2
@!P2 BRA `retry
BRA `ready
)")};
}

Sample Ampere(Copy copy) {
  Spec spec = Tuned(kSm80, copy);
  spec.blueprint.writer = Writer::kVector;
  const std::string load = copy == Copy::kAsync
                               ? "LDGSTS.E.BYPASS.128 [R1], [R2.64]\n"
                               : "LDG.E.128 R4, [R2.64]\n";
  const std::string slice = Times(8, "LDSM.16.M88.4 R8, [R3]\n") +
                            Times(32, "HMMA.16816.F32.BF16 R4, R8, R12, R4\n");
  return {spec, absl::StrCat(kLog, "step:\nNOP\n", slice,
                             Times(3, Times(4, load) + slice),
                             R"(DEPBAR.LE SB0, 0x1
@P0 CALL.REL.NOINC `done
BRA `step
done:
STG.E.128 [R2.64], R4
EXIT
)")};
}

Sample Instinct() {
  const std::string multiplies =
      Times(32, "\tv_mfma_f32_16x16x16_bf16 v[0:3], v[4:5], v[6:7], v[0:3]\n");
  Spec spec = Tuned(kGfx942, Copy::kRegisters);
  // This leaves out the rules that amd_rules_test.cc tests.
  spec.architecture.has_range_loads = false;
  return {spec,
          absl::StrCat(R"(	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.globl	entry ; -- Begin function entry
entry: ; @entry
	s_nop 0
.LBB0_1: ; =>This Inner Loop Header: Depth=1
)",
                       multiplies,
                       Times(6, "\tglobal_load_dwordx4 v[8:11], v1, s[0:1]\n"),
                       multiplies, R"(	s_cbranch_scc1 .LBB0_1
	s_endpgm
.Lfunc_end0:
amdhsa.kernels:
    .name:           entry
    .private_segment_fixed_size: 0
    .sgpr_spill_count: 0
    .vgpr_count:     14
    .vgpr_spill_count: 0
amdhsa.target:   amdgcn-amd-amdhsa--gfx942
)")};
}

// The names of the broken rules, or why the listing could not be read.
std::string Verdict(const Sample& sample, const std::string& from = "",
                    const std::string& to = "") {
  EXPECT_TRUE(absl::StrContains(sample.source, from)) << from;
  const auto functions =
      ParseListing(AsListing(absl::StrReplaceAll(sample.source, {{from, to}})));
  if (!functions.ok()) return std::string(functions.status().message());
  std::string verdict;
  for (const std::string& finding :
       Review(Subject(functions->at(0), sample.spec))) {
    verdict +=
        (verdict.empty() ? "" : ", ") + finding.substr(0, finding.find(':'));
  }
  return verdict;
}

TEST(Rules, PassGoodCode) {
  EXPECT_EQ(Verdict(Hopper()), "");
  EXPECT_EQ(Verdict(Ampere(Copy::kAsync)), "");
  EXPECT_EQ(Verdict(Ampere(Copy::kRegisters)), "");
  EXPECT_EQ(Verdict(Instinct()), "");
}

TEST(Rules, CatchSpillsAndLocalMemory) {
  EXPECT_EQ(Verdict(Hopper(), "0 bytes spill s", "8 bytes spill s"), "spill");
  EXPECT_EQ(Verdict(Hopper(), "0 bytes spill l", "8 bytes spill l"), "spill");
  EXPECT_EQ(Verdict(Hopper(), "0 bytes stack", "16 bytes stack"),
            "local memory");
  EXPECT_EQ(Verdict(Hopper(), "NOP", "STL [R1], R2"), "local memory");
  EXPECT_EQ(Verdict(Instinct(), "vgpr_spill_count: 0", "vgpr_spill_count: 2"),
            "spill");
  Sample parked = Instinct();
  parked.source = absl::StrReplaceAll(
      parked.source, {{"sgpr_spill_count: 0", "sgpr_spill_count: 2"}});
  EXPECT_EQ(Verdict(parked, "s_nop 0", "v_readlane_b32 s0, v0, 1"), "");
  EXPECT_EQ(
      Verdict(parked, "s_cbranch", "v_readlane_b32 s0, v0, 1\n\ts_cbranch"),
      "spill");
  EXPECT_EQ(Verdict(Instinct(), "size: 0", "size: 4"), "local memory");
  EXPECT_EQ(Verdict(Instinct(), "s_nop 0", "scratch_load_dword v0, off"),
            "local memory");
}

TEST(Rules, CatchAssemblerMessages) {
  EXPECT_EQ(
      Verdict(Hopper(), "0 bytes gmem", "(C7510) Potential Performance Loss"),
      "assembler message");
}

TEST(Rules, CatchMissingInstructions) {
  for (const char* part : {".BF16", "x256", ".MULTICAST", "UTMASTG", "STSM",
                           "gsb0, 0x1", "@P1 BRA `step"}) {
    const std::string verdict = Verdict(Hopper(), part, "NOP");
    // Without its own loop, a step's instructions pass for the block's.
    EXPECT_TRUE(absl::StartsWith(
        verdict, part[0] == '@' ? "drained pipeline" : "missing instruction"))
        << part << " gives " << verdict;
  }
  for (const char* part : {"16816", "LDSM", "STG", "DEPBAR", "BRA `step"}) {
    EXPECT_EQ(Verdict(Ampere(Copy::kAsync), part, "NOP"), "missing instruction")
        << part;
  }
  EXPECT_EQ(Verdict(Instinct(), "_bf16", "_f16"), "missing instruction");
  Sample bulk = Hopper();
  bulk.spec.blueprint.lhs.copy = Copy::kBulk;
  EXPECT_EQ(Verdict(bulk), "missing instruction");
}

TEST(Rules, CatchNarrowCopies) {
  EXPECT_EQ(Verdict(Ampere(Copy::kAsync), "BYPASS.128", "64"), "narrow copy");
  EXPECT_EQ(Verdict(Ampere(Copy::kAsync), "LDGSTS", "LDG"), "narrow copy");
  EXPECT_EQ(Verdict(Ampere(Copy::kRegisters), "LDG.E.128", "LDG.E.U16"),
            "narrow copy");
  EXPECT_EQ(Verdict(Instinct(), "dwordx4", "dwordx2 v0\nglobal_load_dwordx2"),
            "narrow copy");
}

TEST(Rules, CatchDrainedPipelines) {
  EXPECT_EQ(Verdict(Hopper(), "gsb0, 0x1", "gsb0, 0x0"), "drained pipeline");
  EXPECT_EQ(Verdict(Ampere(Copy::kAsync), "SB0, 0x1", "SB0, 0x0"),
            "drained pipeline");
}

TEST(Rules, CatchDescriptorsInPlainRegisters) {
  EXPECT_EQ(Verdict(Hopper(), "NOP", "R2UR UR8, R2"), "uniform registers");
}

// A thread decodes 64 weights of 128 x 128, with 120 instructions in all.
TEST(Rules, CountWhatDecodesAWeight) {
  Sample sample = Hopper();
  Blueprint& blueprint = sample.spec.blueprint;
  blueprint.block = {128, 16, 128};
  blueprint.tile = TileKind::kWarpgroupMatrixFromRegisters;
  blueprint.weights = WeightFormat::kInt4;
  const std::string decode = "LOP3.LUT R9, R7, 0xf000f, R1, 0xea, !PT\n";
  sample.source = absl::StrReplaceAll(
      sample.source,
      {{"ready:\n",
        "ready:\nLDSM.16.M88.4 R4, [R3]\n" +
            Times(60, decode + "HMUL2 R10, R9, R2.H0_H0\n") +
            Times(4, "HGMMA.64x16x16.F32.BF16 R24, R10, gdesc[UR8], R24\n")},
       {"64x256", "64x16"}});
  EXPECT_EQ(Verdict(sample, "NOP\n", Times(8, decode)), "");
  EXPECT_EQ(Verdict(sample, "NOP\n", Times(9, decode)), "decoding");
  EXPECT_EQ(Verdict(sample, "NOP\n", Times(9, "LOP3.LUT R9, R3, UR7, R1\n")),
            "");
  EXPECT_EQ(Verdict(sample, "NOP", "I2F.U16 R9, R1"), "decoding");
}

TEST(Rules, CatchASplitThatWouldHang) {
  EXPECT_EQ(Verdict(Hopper(), "0xe8", "0xf0"), "register split");
  EXPECT_EQ(Verdict(Hopper(), "Used 168", "Used 160"), "register split");
}

TEST(Rules, CatchBunchedLoads) {
  const std::string loads = Times(4, "LDG.E.128 R4, [R2.64]\n");
  Sample early = Ampere(Copy::kRegisters);
  early.source = absl::StrReplaceAll(early.source, {{loads, ""}});
  EXPECT_EQ(Verdict(early, "NOP\n", Times(3, loads)), "bunched loads");
}

TEST(Rules, HoldTunedLoopsToTheirBudgets) {
  // The other instructions of these loops number 8, less the retry, and 175.
  EXPECT_EQ(InstructionBudget(Hopper().spec), 64);
  EXPECT_EQ(Verdict(Hopper(), "NOP\n", Times(56, "NOP\n")), "");
  EXPECT_EQ(Verdict(Hopper(), "NOP\n", Times(57, "NOP\n")),
            "instruction budget");
  const Sample ampere = Ampere(Copy::kAsync);
  // A detour counts only if it does some of the step's work.
  const auto detour = [&](const std::string& work) {
    return Verdict(ampere, "NOP\n",
                   "@P2 BRA `past\n" + work + Times(200, "NOP\n") + "past:\n");
  };
  EXPECT_EQ(detour("LDG.E.U16 R4, [R2.64]\n"), "");
  EXPECT_EQ(detour("LDGSTS.E.128 [R1], [R2.64]\n"), "instruction budget");
  EXPECT_EQ(InstructionBudget(ampere.spec), 300);
  EXPECT_EQ(Verdict(ampere, "NOP\n", Times(125, "NOP\n")), "");
  EXPECT_EQ(Verdict(ampere, "NOP\n", Times(126, "NOP\n")),
            "instruction budget");
}

TEST(Listing, RefusesWhatItCannotFollow) {
  const std::string incomplete = "entry lacks its code or its resource figures";
  EXPECT_EQ(Verdict(Hopper(), "stack frame", "stack"), incomplete);
  EXPECT_EQ(Verdict(Hopper(), "Function : entry", "Function : other"),
            incomplete);
  EXPECT_EQ(Verdict(Instinct(), ".vgpr_spill_count", ".spills"), incomplete);
  EXPECT_EQ(Verdict(Instinct(), "scc1 .LBB0_1", "scc1 .LBB0_2"),
            "entry jumps to .LBB0_2, which it lacks");
}

TEST(Listing, OfAnEmptyFamilyHasNoFunctions) {
  EXPECT_TRUE(ParseListing("ptxas info    : 0 bytes gmem\n").value().empty());
}

}  // namespace
}  // namespace weft::machine_code
