// Shows that each of AMD's rules can fail: two loops that pass, each then
// spoiled in one place.

#include "weft/tests/machine_code/amd_rules.h"

#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "weft/matmul/kernels/ranged.h"

namespace weft::machine_code {
namespace {

struct Sample {
  const Architecture& architecture;
  // Lines of `count opcode operands`. MFMA stands for the matrix instruction.
  const char* loop;
  const char* matrix;
};

constexpr Sample kStaged = {
    kGfx942, R"(12 ds_read_b128 v[8:11], v1
1 s_barrier
96 MFMA
1 s_barrier
1 s_waitcnt vmcnt(1)
1 ds_write_b128 v2, v[20:23]
1 s_waitcnt vmcnt(0)
1 ds_write_b128 v2, v[24:27]
32 s_nop 0
1 buffer_load_dwordx4 v[20:23], v3, s[0:3], 0 offen
1 buffer_load_dwordx4 v[24:27], v3, s[0:3], 0 offen
1 s_barrier ; refilled
32 MFMA
1 s_barrier)",
    "v_mfma_f32_16x16x16_bf16 v[4:7], v[8:9], v[10:11], v[4:7]"};

constexpr Sample kDirect = {
    kGfx950, R"(12 ds_read_b64_tr_b16 v[8:9], v1
1 s_barrier
48 MFMA
1 s_barrier
8 buffer_load_dwordx4 v3, s[0:3], 0 offen lds
1 s_waitcnt vmcnt(8)
1 s_barrier
16 MFMA
1 s_barrier)",
    "v_mfma_f32_16x16x32_bf16 v[4:7], v[8:11], v[8:11], v[4:7]"};

// The names of the broken rules.
std::string Verdict(const Sample& sample, const std::string& from = "",
                    const std::string& to = "", Majors majors = {}) {
  EXPECT_TRUE(absl::StrContains(sample.loop, from)) << from;
  Function function = {.architecture = sample.architecture.name};
  const std::string loop =
      absl::StrReplaceAll(absl::StrReplaceAll(sample.loop, {{from, to}}),
                          {{"MFMA", sample.matrix}});
  for (const absl::string_view line : absl::StrSplit(loop, '\n')) {
    std::vector<std::string> words =
        absl::StrSplit(line, absl::MaxSplits(' ', 2));
    words.resize(3);
    function.code.insert(function.code.end(), std::stoi(words[0]),
                         {words[1], words[2]});
  }
  function.code.push_back({.opcode = "s_cbranch_scc1", .target = 0});
  const InputType input = kInputTypeOf<Bf16>;
  const Spec spec = {sample.architecture, input,
                     Ranged(majors, sample.architecture, input, 256)};
  Findings findings;
  ReviewAmdLoop(Subject(function, spec), findings);
  for (std::string& finding : findings) finding.erase(finding.find(':'));
  return absl::StrJoin(findings, ", ");
}

TEST(AmdRules, PassGoodCode) {
  EXPECT_EQ(Verdict(kStaged), "");
  EXPECT_EQ(Verdict(kDirect), "");
}

TEST(AmdRules, CatchWeakWaits) {
  EXPECT_EQ(Verdict(kStaged, "vmcnt(1)", "vmcnt(2)"), "weak wait");
  EXPECT_EQ(Verdict(kStaged, "s_waitcnt vmcnt(1)", "s_wait_loadcnt 0x1"), "");
  EXPECT_EQ(
      Verdict(kStaged, "s_waitcnt vmcnt(1)", "s_wait_loadcnt_dscnt 0x100"), "");
  EXPECT_EQ(
      Verdict(kStaged, "s_waitcnt vmcnt(1)", "s_wait_loadcnt_dscnt 0x200"),
      "weak wait");
  EXPECT_EQ(Verdict(kDirect, "vmcnt(8)", "vmcnt(9)"), "weak wait");
  EXPECT_EQ(Verdict(kDirect, "(8)", "(8)\n1 ds_read_b128 v[8:11], v1"),
            "weak wait");
  EXPECT_EQ(Verdict(kDirect, "8 buffer", "7 buffer"), "weak wait");
}

TEST(AmdRules, CatchEarlyWaits) {
  EXPECT_EQ(Verdict(kDirect, "vmcnt(8)", "vmcnt(7)"), "early wait");
  EXPECT_EQ(Verdict(kStaged, "12 ds", "1 s_waitcnt vmcnt(0)\n12 ds"),
            "early wait");
}

TEST(AmdRules, BoundVectorInstructions) {
  const auto with = [](int count, Majors majors) {
    return Verdict(kStaged, "32 s_nop 0", absl::StrCat(count, " v_perm_b32 v0"),
                   majors);
  };
  EXPECT_EQ(with(32, {}), "");
  EXPECT_EQ(with(33, {}), "vector instructions");
  EXPECT_EQ(with(64, {.rhs = Major::kMn}), "");
  EXPECT_EQ(with(65, {.rhs = Major::kMn}), "vector instructions");
}

TEST(AmdRules, CatchNarrowFragmentsAndMixedTurns) {
  EXPECT_EQ(Verdict(kDirect, "b64_tr_b16", "u16"), "narrow fragments");
  EXPECT_EQ(Verdict(kStaged, "s_barrier ; refilled", "s_nop 0"), "mixed turns");
}

}  // namespace
}  // namespace weft::machine_code
