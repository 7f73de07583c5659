// The path that a GPU takes through the benchmark, on a simulator with a
// stand-in clock and peer.

#include "weft/bench/measure.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "weft/bench/input/csv.h"
#include "weft/bench/peer/column_major.h"
#include "weft/bench/report/columns.h"
#include "weft/bench/report/table.h"
#include "weft/runtime/status.h"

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

// Multiplies as BLAS defines it, from the description that a real peer is
// given.
struct BlasPeer final : Peer {
  BlasPeer(Device& on, LapClock& timer) : device(on), clock(timer) {}

  std::string name() const override { return "Blas"; }

  absl::StatusOr<std::vector<PeerChoice>> Suggest(
      const Product& product, Stream stream, Workspace /*workspace*/) override {
    const auto view = [product](auto* data, BlasMatrix matrix) {
      const auto [rows, columns, transposed] = matrix;
      return transposed
                 ? Strided(product.dtype, data, {product.batch, columns, rows},
                           {rows * columns, rows, 1})
                 : Strided(product.dtype, data, {product.batch, rows, columns},
                           {rows * columns, 1, rows});
    };
    const auto choice = [&](const char* name, double lap_us) -> PeerChoice {
      return {name,
              [=, this, blas = InColumnMajor(product)](const Pointers& at) {
                clock.lap_us = lap_us;
                if (idle) return absl::OkStatus();
                return Matmul(device,
                              {.lhs = view(at.rhs, blas.a),
                               .rhs = view(at.lhs, blas.b),
                               .out = view(at.out, blas.c)},
                              {.stream = stream});
              }};
    };
    const PeerChoice refusing = {
        "refusing", [](const Pointers&) { return Invalid("not supported"); }};
    if (refuses) return std::vector{refusing};
    return std::vector{refusing, choice("first", 6e6), choice("best", 5e6)};
  }

  Device& device;
  LapClock& clock;
  bool idle = false;
  bool refuses = false;
};

class MeasureTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(rig_.PrepareToRun().ok());
    auto clock = std::make_unique<LapClock>();
    rig_.peer = std::make_unique<BlasPeer>(*rig_.device, *clock);
    rig_.clock = std::move(clock);
    rig_.rotated_bytes = 64;
  }

  BlasPeer& peer() const { return dynamic_cast<BlasPeer&>(*rig_.peer); }

  std::ostringstream notices_;
  Rig rig_ = Rig::Open("sim:sm80", notices_).value();
  Product product_ =
      Completed({.name = "=a", .batch = 2, .m = 3, .n = 5, .k = 7});
};

TEST_F(MeasureTest, ThePeerComputesTheSameProductInEachLayout) {
  ASSERT_TRUE(rig_.peer);
  for (int layout = 0; layout < 4; ++layout) {
    product_.trans_a = layout / 2 == 1;
    product_.trans_b = layout % 2 == 1;
    const Workload workload =
        Workload::Create(*rig_.device, product_, 2).value();
    const PeerChoice choice = rig_.WorkingChoices(product_, workload)->front();
    EXPECT_EQ(workload
                  .Check(CandidateOf(choice, workload), rig_.stream,
                         Reference(product_))
                  ->complaint,
              "");
  }
}

TEST_F(MeasureTest, ReportsEveryFigure) {
  const std::vector<Row> rows =
      Measure(rig_, product_, {.sustained = true, .ceilings = {{1, 284e-6}}});
  ASSERT_EQ(rows.size(), 1);
  const std::vector<CsvRecord> report =
      SplitCsv(ReportHeader() + ReportLine(rows[0]), ',');
  std::string cells;
  for (size_t column = 0; column < report[0].cells.size(); ++column) {
    cells += report[0].cells[column] + "=" + report[1].cells.at(column) + "|";
  }
  for (const char* cell :
       {"name='=a|", "|status=ok|", "|us=2e+06|", "|peer_us=2.5e+06|",
        "|peer_first_us=3e+06|", "|ratio=1.25|", "|floor_us=3|",
        "|sustained_ratio=1.25|", "|peer=Blas best|", "|note=|"}) {
    EXPECT_THAT(cells, HasSubstr(cell));
  }

  Row timed = rows[0];
  timed.counts.reset();
  std::ostringstream text;
  Table table(text, Table::Figures::kTimes, {&product_, 1});
  table.Start(0);
  table.Finish({timed});
  table.Summarize();
  EXPECT_THAT(text.str(),
              ContainsRegex("1/1 =a +2.3x5x7 nt +ok .* 2000000.00 +0.0 "
                            "+2500000.00 +1.25 +3.0 .*unaligned: 1.25x"));
}

// The output still holds Weft's right answer when the peer's turn comes.
TEST_F(MeasureTest, CatchesACandidateThatWritesNothing) {
  peer().idle = true;
  const Row row = Measure(rig_, product_, {}).at(0);
  EXPECT_EQ(row.outcome, Outcome::kOk);
  EXPECT_THAT(row.note, ContainsRegex("Blas best is wrong: .* 30 of 30"));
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
  const Ceilings ceilings = MeasureCeilings(rig_, DType::kBf16, 10).value();
  EXPECT_DOUBLE_EQ(ceilings.teraflops, 2000 / 6.0 / 1e12);
  EXPECT_DOUBLE_EQ(ceilings.terabytes_per_second, 128 / 4.0 / 1e12);
}

}  // namespace
}  // namespace weft::bench
