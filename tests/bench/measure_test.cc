// The path that a GPU takes through the benchmark, on a simulator with a
// stand-in clock and peer.

#include "weft/bench/measure.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

#include "weft/bench/ceilings_text.h"
#include "weft/bench/input/csv.h"
#include "weft/bench/input/variant.h"
#include "weft/bench/report/columns.h"
#include "weft/bench/report/table.h"
#include "weft/runtime/status.h"
#include "weft/tests/bench/host_peer.h"

namespace weft::bench {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

// Charges by the lap, and so much that no lap is repeated. The peer sets the
// price of its own launches.
struct LapClock final : Clock {
  absl::StatusOr<double> TimeUs(const Work& work) override {
    lap_us = 4e6;
    WEFT_RETURN_IF_ERROR(work());
    return lap_us;
  }
  absl::StatusOr<Work> Capture(const Work& work) override { return work; }
  void Rest(double /*us*/) override {}

  double lap_us = 0;
};

class MeasureTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(rig_.PrepareToRun().ok());
    auto clock = std::make_unique<LapClock>();
    rig_.peer = std::make_unique<HostPeer>(*rig_.device);
    peer().on_launch = [this, &lap_us = clock->lap_us](
                           const std::string& choice, PeerCall&) {
      lap_us = prices_us_.at(choice);
      return !idle_.contains(choice);
    };
    rig_.clock = std::move(clock);
    rig_.rotated_bytes = 64;
  }

  HostPeer& peer() const { return dynamic_cast<HostPeer&>(*rig_.peer); }

  Rig rig_ = {OpenSimulator("sm80", {.multiprocessors = 1}).value()};
  Product product_ =
      Completed({.name = "=a", .batch = 2, .m = 3, .n = 5, .k = 7});
  std::map<std::string, double> prices_us_ = {{"first", 6e6}, {"best", 5e6}};
  std::set<std::string> idle_;  // The choices that write nothing.
};

std::string CellsOf(const Row& row) {
  const std::vector<CsvRecord> report =
      SplitCsv(ReportHeader() + ReportLine(row), ',');
  std::string cells;
  for (size_t column = 0; column < report[0].cells.size(); ++column) {
    cells += report[0].cells[column] + "=" + report[1].cells.at(column) + "|";
  }
  return cells;
}

std::string TableOf(Row row) {
  row.counts.reset();
  std::ostringstream text;
  Table table(text, Table::Figures::kTimes, {&row.product, 1});
  table.Start(0);
  table.Finish({row});
  table.Summarize();
  return text.str();
}

TEST_F(MeasureTest, ReportsEveryFigure) {
  const std::vector<Row> rows =
      Measure(rig_, product_,
              {.sustained = true, .ceilings = {{{DType::kBf16, 1}}, 284e-6}});
  ASSERT_EQ(rows.size(), 1);
  for (const char* cell :
       {"name='=a|", "|status=ok|", "|us=2e+06|", "|peer_us=2.5e+06|",
        "|peer_first_us=3e+06|", "|ratio=1.25|", "|floor_us=3|",
        "|sustained_ratio=1.25|", "|peer=Blas best|baseline=call in bf16|",
        "|note=|"}) {
    EXPECT_THAT(CellsOf(rows[0]), HasSubstr(cell));
  }
  EXPECT_THAT(
      TableOf(rows[0]),
      ContainsRegex("1/1 =a +2.3x5x7 nt +ok .* 2000000.00 +0.0 "
                    "+2500000.00 +1.25 +3.0 [^\n]*\n +sustained.*unaligned "
                    "bf16: 1.25x the peer's call"));
}

TEST_F(MeasureTest, AGroupedRatioIsAgainstTheLoopOrWithManyRowsTheBest) {
  const std::tuple<int, double, const char*> cases[] = {
      {32, 3e6,
       "baseline=loop in bf16|other_baseline=grouped call in "
       "bf16|other_peer_us=1.5e+06|other_ratio=0.75|"},
      {33, 3e6,
       "baseline=grouped call in bf16|other_baseline=loop in "
       "bf16|other_peer_us=2.5e+06|other_ratio=1.25|"},
      {33, 8e6,
       "baseline=loop in bf16|other_baseline=grouped call in "
       "bf16|other_peer_us=4e+06|other_ratio=2|"}};
  for (const auto& [rows, grouped_us, cells] : cases) {
    prices_us_["grouped"] = grouped_us;
    const Row row =
        Measure(
            rig_,
            {.shape_class = "grouped", .batch = 2, .m = rows, .n = 8, .k = 8},
            {})
            .at(0);
    EXPECT_EQ(row.note, "");
    EXPECT_THAT(CellsOf(row), HasSubstr(cells));
    EXPECT_THAT(TableOf(row),
                HasSubstr("loop in bf16: 2500000.00 us, ratio 1.25"));
  }
}

TEST_F(MeasureTest, ABaselineOnOtherDataIsCheckedAgainstItsOwn) {
  for (const Variant& variant : {Variant{.dtype = "int4", .gate = "swiglu"},
                                 {.dtype = "i8", .scaling = "block"}}) {
    Product product = {.m = 3, .n = 16, .k = 32};
    ASSERT_TRUE(Apply(variant, product).ok());
    const Row row = Measure(rig_, product, {}).at(0);
    EXPECT_EQ(row.outcome, Outcome::kOk);
    EXPECT_EQ(row.note, "");
    EXPECT_EQ(row.burst.value_or(Timing()).ratio, 1.25);
    EXPECT_LE(row.peer_error.value_or(2), 1);
  }
}

TEST_F(MeasureTest, FastF32GetsAllTheWorkspaceThatItWants) {
  Product product = {.m = 8192,
                     .n = 8192,
                     .k = 8192,
                     .dtype = DType::kF32,
                     .precision = Precision::kFastF32};
  EXPECT_GT(
      FindEntrants(*rig_.device, product, {})->at(0).plan.workspace_bytes(),
      kWorkspaceBytes);

  product.m = product.n = product.k = 128;
  rig_.workspace = rig_.device->Allocate(256).value();
  rig_.clock.reset();
  const std::vector<Row> rows =
      Measure(rig_, product, {.selection = {.race = true}});
  EXPECT_THAT(rows, testing::Each(testing::Field(&Row::outcome, Outcome::kOk)));
  EXPECT_THAT(rows, testing::Contains(
                        testing::Field(&Row::kernel, HasSubstr("terms"))));
}

// The output still holds Weft's right answer when the peer's turn comes.
TEST_F(MeasureTest, CatchesACandidateThatWritesNothing) {
  idle_ = {"first", "best"};
  const Row row = Measure(rig_, product_, {}).at(0);
  EXPECT_EQ(row.outcome, Outcome::kOk);
  EXPECT_THAT(row.note, ContainsRegex("Blas best is wrong: .* 30 of 30"));
  EXPECT_THAT(TableOf(row), HasSubstr("bad peer"));
  EXPECT_THAT(TableOf(row), HasSubstr("Left out for a wrong baseline: 1"));
  EXPECT_THAT(TableOf(row), testing::Not(HasSubstr("geometric mean")));
}

TEST_F(MeasureTest, ARatioIsAgainstWhatIsRight) {
  prices_us_["grouped"] = 8e6;
  const Product grouped = {
      .shape_class = "grouped", .batch = 2, .m = 4, .n = 8, .k = 8};
  const std::tuple<Product, std::set<std::string>, const char*, double>
      cases[] = {
          {product_, {"best"}, "call in bf16 by Blas best is wrong", 1.5},
          {product_, {"first"}, "call in bf16 by Blas first is wrong", 1.25},
          {grouped, {"first", "best"}, "loop in bf16 by Blas best is wrong", 2},
          {grouped,
           {"grouped"},
           "grouped call in bf16 by Blas grouped is wrong",
           1.25}};
  for (const auto& [product, idle, note, ratio] : cases) {
    idle_ = idle;
    const Row row = Measure(rig_, product, {}).at(0);
    EXPECT_THAT(row.note, HasSubstr(note));
    EXPECT_EQ(row.burst.value_or(Timing()).ratio, ratio) << note;
    EXPECT_LE(row.peer_error.value_or(2), 1) << note;
    EXPECT_THAT(TableOf(row), HasSubstr("geometric mean of 1")) << note;
  }
}

TEST_F(MeasureTest, TimesWeftWhicheverLaunchOfThePeerFails) {
  int launches = 0, last_good = std::numeric_limits<int>::max();
  peer().on_launch = [&](const std::string&, PeerCall& call) {
    // The peer refuses pointers that are less aligned than it was told.
    if (++launches > last_good) call.alignment_bytes = 1 << 30;
    return true;
  };
  ASSERT_EQ(Measure(rig_, product_, {.sustained = true}).at(0).note, "");
  // After each choice's trial, and in the sustained run.
  for (const int good : {2, launches - 1}) {
    launches = 0, last_good = good;
    const Row row = Measure(rig_, product_, {.sustained = true}).at(0);
    EXPECT_EQ(row.outcome, Outcome::kOk);
    EXPECT_EQ(row.note, "timing against the call in bf16 failed: misaligned");
    EXPECT_EQ(row.burst.value().ratio.has_value(), good > 2);
    EXPECT_EQ(row.sustained.value().us, 2e6);
    EXPECT_EQ(row.sustained.value().ratio, std::nullopt);
  }
}

TEST_F(MeasureTest, TimesWeftAloneWhenThePeerDeclines) {
  peer().refuses = true;
  const Row row = Measure(rig_, product_, {}).at(0);
  EXPECT_EQ(row.outcome, Outcome::kOk);
  EXPECT_EQ(row.note, "not supported");
  EXPECT_EQ(row.burst.value_or(Timing()).us, 2e6);
  EXPECT_EQ(row.burst.value_or(Timing()).peer_us, std::nullopt);
}

TEST_F(MeasureTest, FindsTheCeilings) {
  Ceilings ceilings;
  ASSERT_TRUE(MeasureCeilings(rig_, DType::kBf16, ceilings, 10).ok());
  EXPECT_DOUBLE_EQ(ceilings.teraflops.at(DType::kBf16), 2000 / 6.0 / 1e12);
  EXPECT_DOUBLE_EQ(ceilings.terabytes_per_second, 128 / 4.0 / 1e12);
}

TEST(Ceilings, GiveEachProductItsOwnRateAndBytes) {
  const Ceilings ceilings =
      ParseCeilings({"1", "e5m2=2", "1"}, DType::kBf16).value();
  EXPECT_EQ(CeilingsText(ceilings), "bf16=1.0,e4m3=2.0 TFLOP/s, 1.000 TB/s");
  const auto floor_us = [&](const Variant& variant, int64_t m) {
    Product product = {.m = m, .n = 1024, .k = 1024};
    EXPECT_TRUE(Apply(variant, product).ok());
    return FloorUs(product, ceilings).value_or(0);
  };
  const double cube_us = 0x1p31 / 1e6;
  EXPECT_DOUBLE_EQ(floor_us({.dtype = "int4"}, 1024), 2 + cube_us);
  EXPECT_DOUBLE_EQ(floor_us({.dtype = "e4m3fnuz"}, 1024), 2 + cube_us / 2);
  EXPECT_DOUBLE_EQ(floor_us({.dtype = "f32", .precision = "fast"}, 1024),
                   2 + 6 * cube_us);
  EXPECT_EQ(floor_us({.dtype = "f32"}, 1024), 0);
}

}  // namespace
}  // namespace weft::bench
