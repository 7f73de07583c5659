// The columns of the CSV report. docs/benchmark.md describes each.

#ifndef WEFT_BENCH_REPORT_COLUMNS_H_
#define WEFT_BENCH_REPORT_COLUMNS_H_

#include <string>

#include "weft/bench/report/row.h"

namespace weft::bench {

std::string ReportHeader();

// A figure that was not measured is an empty cell.
std::string ReportLine(const Row& row);

}  // namespace weft::bench

#endif  // WEFT_BENCH_REPORT_COLUMNS_H_
