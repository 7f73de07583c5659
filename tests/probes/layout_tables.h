// Reads the vendors' layout tables: CSV files that CuTe and AMD's matrix
// instruction calculator generate. The simulator is held to a table by running
// it on data that the table has arranged.

#ifndef WEFT_TESTS_PROBES_LAYOUT_TABLES_H_
#define WEFT_TESTS_PROBES_LAYOUT_TABLES_H_

#include <cstdlib>
#include <fstream>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "weft/runtime/simulator.h"
#include "weft/tests/probes/matrix_trials.h"
#include "weft/tests/probes/trial.h"

namespace weft::probes {

inline constexpr char kTablesVariable[] = "WEFT_LAYOUT_TABLES";

struct TableRow {
  const std::string& Text(const std::string& column) const {
    return cells.at(column);
  }
  int operator[](const std::string& column) const {
    return std::stoi(Text(column));
  }

  std::map<std::string, std::string> cells;
};

// Fails the test if the table is missing or empty.
inline std::vector<TableRow> ReadTable(const std::string& name) {
  const char* const folder = std::getenv(kTablesVariable);
  const std::string path =
      std::string(folder == nullptr ? "" : folder) + "/" + name + ".csv";
  std::ifstream file(path);
  std::vector<std::string> columns;
  std::vector<TableRow> rows;
  for (std::string line; std::getline(file, line);) {
    const std::vector<std::string> cells =
        absl::StrSplit(absl::StripAsciiWhitespace(line), ',');
    if (columns.empty()) {
      columns = cells;
      continue;
    }
    TableRow& row = rows.emplace_back();
    for (size_t i = 0; i < columns.size(); ++i) {
      row.cells[columns[i]] = cells.at(i);
    }
  }
  EXPECT_FALSE(rows.empty()) << path << " is missing or empty";
  return rows;
}

// The tables list each operand's registers in order. B is indexed (k, n).
inline Placement ReadPlacement(const std::string& table,
                               const std::string& operand,
                               bool transposed = false) {
  Placement placement;
  for (const TableRow& row : ReadTable(table)) {
    if (row.Text("operand") != operand) continue;
    placement.push_back(transposed ? Coord{row["col"], row["row"]}
                                   : Coord{row["row"], row["col"]});
  }
  return placement;
}

class Tables : public testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv(kTablesVariable) == nullptr) {
      GTEST_SKIP() << kTablesVariable << " names no folder of tables";
    }
    if (!IsLinked(Simulated(), false)) {
      GTEST_SKIP() << "this build leaves out " << Simulated();
    }
    auto simulator = OpenSimulator(Simulated());
    ASSERT_TRUE(simulator.ok()) << simulator.status();
    simulator_ = *std::move(simulator);
  }
  virtual const char* Simulated() const { return kSm90.name; }

  Device& simulator() { return *simulator_; }
  void Expect(const Trial& trial) {
    EXPECT_EQ(Check(simulator(), trial), absl::OkStatus())
        << trial.kernel << " " << trial.label;
  }

 private:
  std::unique_ptr<Device> simulator_;
};

}  // namespace weft::probes

#endif  // WEFT_TESTS_PROBES_LAYOUT_TABLES_H_
