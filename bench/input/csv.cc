#include "weft/bench/input/csv.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace weft::bench {
namespace {

// Consumes a cell and stops before the separator or line end that follows it.
void ConsumeCell(absl::string_view& text, char separator, CsvRecord& record) {
  while (absl::ConsumePrefix(&text, " ")) continue;
  bool quoted = absl::ConsumePrefix(&text, "\"");
  std::string cell;
  while (!text.empty()) {
    if (!quoted && (text[0] == separator || text[0] == '\n')) break;
    if (quoted && absl::ConsumePrefix(&text, "\"\"")) {
      cell += '"';
    } else if (quoted && absl::ConsumePrefix(&text, "\"")) {
      quoted = false;
    } else {
      cell += text[0];
      text.remove_prefix(1);
    }
  }
  record.cells.emplace_back(absl::StripAsciiWhitespace(cell));
  record.unclosed_quote = quoted;
}

void AppendCell(std::string* line, const std::string& cell) {
  const bool formula = cell.find_first_of("=+-@\t\r") == 0;
  const std::string text = formula ? "'" + cell : cell;
  // Some locales split at semicolons and tabs too.
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) {
    absl::StrAppend(line, text);
  } else {
    absl::StrAppend(line, "\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}),
                    "\"");
  }
}

}  // namespace

std::vector<CsvRecord> SplitCsv(absl::string_view text, char separator) {
  const std::string unix_text =
      absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
  std::vector<CsvRecord> records;
  int line = 1;
  for (absl::string_view rest = unix_text; !rest.empty();) {
    const char* const start = rest.data();
    CsvRecord record = {.line = line};
    do {
      ConsumeCell(rest, separator, record);
    } while (absl::ConsumePrefix(&rest, {&separator, 1}));
    absl::ConsumePrefix(&rest, "\n");
    line += static_cast<int>(std::count(start, rest.data(), '\n'));
    const auto is_empty = [](const std::string& cell) { return cell.empty(); };
    if (record.unclosed_quote || !std::ranges::all_of(record.cells, is_empty)) {
      records.push_back(std::move(record));
    }
  }
  return records;
}

std::string CsvLine(const std::vector<std::string>& cells) {
  return absl::StrJoin(cells, ",", AppendCell) + "\n";
}

}  // namespace weft::bench
