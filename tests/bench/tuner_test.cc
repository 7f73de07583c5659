// --tune, --tuning and --sweep, with a made-up timer.

#include "weft/bench/tuner.h"

#include <fstream>
#include <sstream>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/bench/input/shapes_file.h"

namespace weft::bench {
namespace {

using testing::HasSubstr;

TEST(Tuner, SavesWinnersThatALaterRunUsesAndSweepsEveryWay) {
  std::ostringstream notices;
  const Rig rig = Rig::Open("sim:sm90", notices).value();
  const Product product = {.m = 24, .n = 128, .k = 512};
  Request request = {.products = {product},
                     .tuning = testing::TempDir() + "/tuning.txt",
                     .tune = true,
                     .sweep = testing::TempDir() + "/sweep.csv"};
  int timings = 0;
  const Timer slowest_wins = [&](const Plan& plan, int runs, auto&&...) {
    ++timings;
    return runs / plan.modelled_us();
  };
  ASSERT_TRUE(PrepareTuning(*rig.device, request, notices, slowest_wins).ok());
  std::ifstream sweep(request.sweep);
  int rows = -1;
  for (std::string line; std::getline(sweep, line);) ++rows;
  EXPECT_GT(rows, 30);
  EXPECT_EQ(3 * rows, timings);

  request.tune = false;
  request.sweep.clear();
  const auto explanation = [&] {
    const Tuning tuning = PrepareTuning(*rig.device, request, notices).value();
    return Measure(rig, product,
                   {.selection = {.tuning = &tuning}, .plan_only = true})
        .at(0)
        .explanation;
  };
  EXPECT_THAT(explanation(), HasSubstr("Tuned to"));
  std::filesystem::resize_file(request.tuning, 60);
  EXPECT_THAT(explanation(), HasSubstr("Chose"));
  EXPECT_THAT(notices.str(), HasSubstr("is not used: it is cut off"));
}

TEST(Tuner, TunesEveryKindOfProduct) {
  std::ostringstream notices;
  const Rig rig = Rig::Open("sim:sm90", notices).value();
  const Request request = {
      .products = ReadShapesFile("bench/bundle/small_inference_shapes.csv")
                      .value()
                      .products,
      .tuning = testing::TempDir() + "/inference.txt",
      .tune = true};
  const Timer modelled = [](const Plan& plan, int runs, auto&&...) {
    return runs * plan.modelled_us();
  };
  const Tuning tuning =
      PrepareTuning(*rig.device, request, notices, modelled).value();
  for (const Product& product : request.products) {
    const Row row =
        Measure(rig, product,
                {.selection = {.tuning = &tuning}, .plan_only = true})
            .at(0);
    EXPECT_TRUE(row.tuned) << product.name << '\n' << notices.str();
  }
}

}  // namespace
}  // namespace weft::bench
