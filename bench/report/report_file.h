// The CSV file of --report and --sweep, written as the results come in.

#ifndef WEFT_BENCH_REPORT_REPORT_FILE_H_
#define WEFT_BENCH_REPORT_REPORT_FILE_H_

#include <filesystem>
#include <fstream>
#include <string>

#include "absl/status/status.h"
#include "weft/bench/report/row.h"

namespace weft::bench {

class ReportFile {
 public:
  // Replaces the file with one that holds the titles. With an empty path, or
  // before this, rows go nowhere.
  absl::Status Open(const std::filesystem::path& path);

  // Flushes, so that a later crash loses nothing.
  absl::Status Add(const Row& row);

 private:
  absl::Status Write(const std::string& line);

  std::filesystem::path path_;
  std::ofstream file_;
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_REPORT_REPORT_FILE_H_
