// Each baseline, put together from a stand-in library's calls and the real gate
// pass, must pass the check, and fail it when it is spoiled.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <iostream>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "weft/bench/baseline/baselines.h"
#include "weft/bench/input/shapes_file.h"
#include "weft/tests/bench/host_peer.h"

namespace weft::bench {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Product Parsed(const std::string& row) {
  return ParseShapes(
             "class,batch,m,n,k,dtype,scaling,gate,pairs,trans_a,trans_b\n" +
             row)
      .value()
      .products.at(0);
}

class BaselineTest : public testing::Test {
 protected:
  void SetUp() override { Open("sim:sm90"); }

  void Open(const char* device) {
    rig_.reset();
    rig_ = std::make_unique<Rig>(Rig::Open(device, std::cerr).value());
    rig_->peer = std::make_unique<HostPeer>(*rig_->device);
    rig_->stream = rig_->device->CreateStream().value();
  }

  HostPeer& peer() const { return dynamic_cast<HostPeer&>(*rig_->peer); }

  // Returns each baseline's name, then any complaint; or why there is none.
  std::vector<std::string> Outcomes(const Product& product) const {
    Workload workload = Workload::Create(*rig_->device, product, 2).value();
    Baselines baselines(*rig_, workload);
    const auto outcome = [&](const absl::StatusOr<Baseline>& baseline) {
      if (!baseline.ok()) return std::string(baseline.status().message());
      const Verdict verdict = baselines.Check(baseline->choices[0]).value();
      return baseline->name + (verdict.wrong_outputs > 0
                                   ? " is wrong: " + verdict.complaint
                                   : "");
    };
    std::vector<std::string> outcomes = {outcome(baselines.OfCalls())};
    if (product.grouped()) {
      outcomes.push_back(outcome(baselines.OfGroupedCall()));
    }
    return outcomes;
  }

  std::unique_ptr<Rig> rig_;
};

TEST_F(BaselineTest, ComputesTheProductAndSaysHow) {
  const std::pair<const char*, std::vector<std::string>> cases[] = {
      {",2,3,5,7,bf16,,,,0,0", {"call in bf16"}},
      {",2,3,5,7,f16,,,,0,1", {"call in f16"}},
      {",2,3,5,7,f32,,,,1,0", {"call in f32 without TF32"}},
      {",2,3,5,7,i8,,,,1,1", {"call in i8"}},
      {",1,3,70,160,int4,,,,0,1", {"call in bf16 on dequantized weights"}},
      {",2,3,6,40,int8w,,,,0,0", {"call in bf16 on dequantized weights"}},
      {",1,3,8,96,mxfp4,,geglu,,0,1",
       {"call in bf16 on dequantized weights + gate pass"}},
      {",1,5,8,16,e5m2,,,,0,1", {"call in e4m3 for e5m2"}},
      {",1,5,8,144,e4m3,tensor,,,0,1", {"call in e4m3 with tensor scales"}},
      {",1,5,8,144,i8,row,,,0,1", {"call in e4m3 for i8 with row scales"}},
      {",1,8,260,656,e4m3,block,,,0,1", {"call in e4m3 with block scales"}},
      {",1,1,132,144,e4m3,block,,,0,1",
       {"call in e4m3 with block scales and padded rows"}},
      {",2,4,8,16,e4m3,row,,,0,1",
       {"the peer has no scales for each matrix of a batch"}},
      {",1,4,8,16,e4m3,row,,,0,0",
       {"the peer takes scaled inputs only in the layout nt"}},
      {"grouped,17,3,6,7,bf16,,,,0,0",
       {"loop in bf16", "grouped call in bf16"}},
      {"grouped,1,3,16,8,f16,,swiglu,,0,1",
       {"loop in f16 + gate pass", "grouped call in f16 + gate pass"}},
      {"grouped,5,3,16,32,int4,,swiglu,,0,1",
       {"loop in bf16 on dequantized weights + gate pass",
        "grouped call in bf16 on dequantized weights + gate pass"}},
      {"grouped,5,3,8,16,e4m3,tensor,,,0,1",
       {"loop in e4m3 with tensor scales", "no grouped FP8"}},
      {"grouped,5,3,8,16,e4m3,row,,,0,1",
       {"loop in e4m3 with row scales", "no grouped FP8"}},
      {"grouped,9,2,136,144,e4m3,block,,,0,1",
       {"loop in e4m3 with block scales and padded rows", "no grouped FP8"}},
      {"grouped,9,2,272,144,e4m3,block,geglu,,0,1",
       {"loop in e4m3 with block scales and padded rows + gate pass",
        "no grouped FP8"}},
      // Its lines are picked from pools.
      {"grouped,64,5,256,16,e4m3,block,,,0,1",
       {"loop in e4m3 with block scales and padded rows", "no grouped FP8"}},
  };
  for (const auto& [row, names] : cases) {
    EXPECT_EQ(Outcomes(Parsed(row)), names) << row;
  }
}

TEST_F(BaselineTest, CountsItsCallsFromTheHost) {
  // One of the five experts is idle.
  Workload workload =
      Workload::Create(*rig_->device,
                       Parsed("grouped,5,3,16,8,f16,,swiglu,,0,1"), 1)
          .value();
  Baselines baselines(*rig_, workload);
  EXPECT_EQ(baselines.OfCalls().value().calls, 4 + 1);
  EXPECT_EQ(baselines.OfGroupedCall().value().calls, 1 + 1);
}

TEST_F(BaselineTest, GatesEveryTypeInVectorsAndInElements) {
  for (const char* device : {"sim:sm90", "sim:sm80", "sim:gfx942"}) {
    const absl::Status opened = Rig::Open(device, std::cerr).status();
    if (absl::IsFailedPrecondition(opened)) continue;  // Not in this build.
    ASSERT_TRUE(opened.ok()) << opened;
    Open(device);
    for (const std::string shape : {",2,30,80,24,", ",1,3,6,300,"}) {
      for (const char* kind :
           {"bf16,,swiglu,stacked", "bf16,,geglu,interleaved",
            "f16,,geglu_tanh,stacked", "f16,,swiglu,interleaved",
            "f32,,geglu,stacked", "f32,,geglu_tanh,interleaved"}) {
        EXPECT_THAT(Outcomes(Parsed(shape + kind + ",0,1")),
                    ElementsAre(testing::EndsWith("+ gate pass")))
            << device << shape << kind;
      }
    }
  }
}

TEST_F(BaselineTest, TheCheckCatchesTheWrongScale) {
  const std::pair<Scaling, const char*> cases[] = {
      {Scaling::kTensor, ",1,8,8,16,e4m3,row,,,0,1"},
      {Scaling::kRow, ",1,8,8,256,e4m3,block,,,0,1"}};
  for (const auto& [mistaken, row] : cases) {
    Product product = Parsed(row);
    product.n = 4;  // Reads no further than a block's scales go.
    peer().on_launch = [scaling = mistaken](const std::string&,
                                            PeerCall& call) {
      call.product.scaling = scaling;
      return true;
    };
    EXPECT_THAT(Outcomes(product), ElementsAre(HasSubstr("is wrong"))) << row;
  }
}

TEST_F(BaselineTest, TheCheckCatchesAnExpertThatIsLeftOut) {
  peer().on_launch = [](const std::string&, PeerCall& call) {
    return call.product.m > 1;
  };
  EXPECT_THAT(Outcomes(Parsed("grouped,32,2,8,8,bf16,,,,0,1")),
              ElementsAre(HasSubstr("is wrong"), HasSubstr("is wrong")));
}

// Deep sums would be so far from 0 that every activation is a ReLU.
TEST_F(BaselineTest, TheCheckTellsGatesApart) {
  const Product product = Parsed(",1,4,64,4096,bf16,,swiglu,stacked,0,1");
  Workload workload = Workload::Create(*rig_->device, product, 1).value();
  Baselines baselines(*rig_, workload);
  ASSERT_EQ(baselines.Check(baselines.OfCalls()->choices[0])->complaint, "");
  std::vector<Bf16> out(product.m * product.out_columns());
  ASSERT_TRUE(
      rig_->device
          ->CopyToHost(out.data(), workload.At(0).out, 2 * std::ssize(out))
          .ok());
  for (const char* other : {"geglu,stacked", "swiglu,interleaved"}) {
    const Reference reference(
        Parsed(",1,4,64,4096,bf16,," + std::string(other) + ",0,1"));
    EXPECT_GT(reference.Check(out.data(), Gating::kSeparate).wrong_outputs, 64)
        << other;
  }
}

}  // namespace
}  // namespace weft::bench
