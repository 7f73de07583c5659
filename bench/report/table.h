// The table that a person reads, written as the results come in.

#ifndef WEFT_BENCH_REPORT_TABLE_H_
#define WEFT_BENCH_REPORT_TABLE_H_

#include <cstdint>
#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "weft/bench/report/row.h"

namespace weft::bench {

class Table {
 public:
  enum class Figures : uint8_t { kNone, kCounts, kTimes };

  // Writes the titles, with room for the names of `products`.
  Table(std::ostream& out, Figures figures, absl::Span<const Product> products);

  // Writes the left of a line, which shows what is running.
  void Start(int index);
  // Completes it, and adds a line for each further row.
  void Finish(absl::Span<const Row> rows);
  // Writes how many rows ended each way, and each class's mean ratio.
  void Summarize() const;

 private:
  std::string Left(const std::string& progress, const std::string& label,
                   const std::string& shape, const std::string& layout) const;

  std::ostream& out_;
  absl::Span<const Product> products_;
  int label_width_ = 7;
  int shape_width_ = 5;
  std::map<Outcome, int> outcomes_;
  std::map<std::string, std::vector<double>> ratios_;  // By class.
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_REPORT_TABLE_H_
