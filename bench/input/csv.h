// CSV text, as spreadsheets write and read it.

#ifndef WEFT_BENCH_INPUT_CSV_H_
#define WEFT_BENCH_INPUT_CSV_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace weft::bench {

struct CsvRecord {
  int line = 0;                    // Where it starts, counting from 1.
  std::vector<std::string> cells;  // Without quotes or surrounding spaces.
  bool unclosed_quote = false;     // It swallowed the rest of the text.
};

// Returns the records that have anything in them. Lines end in LF, CRLF or CR.
std::vector<CsvRecord> SplitCsv(absl::string_view text, char separator);

// Returns one line of comma-separated cells. A cell that a spreadsheet would
// run as a formula gets the apostrophe that marks text.
std::string CsvLine(const std::vector<std::string>& cells);

}  // namespace weft::bench

#endif  // WEFT_BENCH_INPUT_CSV_H_
