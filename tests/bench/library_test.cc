// The vendor's library checks each attribute's size as it is set, and needs no
// GPU for that.

#include <gtest/gtest.h>

#include "weft/bench/peer/vendor.h"

#ifdef WEFT_LT
#include "weft/bench/peer/lt_descriptors.h"

namespace weft::bench::lt {
namespace {

TEST(Library, TakesTheDescriptorsOfEachScalingThatItHas) {
  const absl::StatusOr<Api> api = Api::Load();
  if (!api.ok()) GTEST_SKIP() << api.status();
  alignas(16) static constexpr float kScale = 1;
  for (const Scaling scaling :
       {Scaling::kNone, Scaling::kTensor, Scaling::kRow, Scaling::kBlock}) {
    const PeerCall call = {
        {.m = 4, .n = 128, .k = 128, .dtype = kScaledType, .scaling = scaling},
        &kScale,
        &kScale,
        16};
    const absl::Status status = Descriptors(*api).Create(call, 1 << 20);
    EXPECT_EQ(status, scaling == Scaling::kNone ? absl::OkStatus()
                                                : ScaleModes(scaling).status());
  }
}

}  // namespace
}  // namespace weft::bench::lt
#else
TEST(Library, TakesTheDescriptorsOfEachScalingThatItHas) {
  GTEST_SKIP() << "this build has the headers of no vendor's library";
}
#endif
