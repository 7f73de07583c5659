#include "weft/bench/report/report_file.h"

#include <cerrno>
#include <cstring>

#include "weft/bench/report/columns.h"
#include "weft/runtime/status.h"

namespace weft::bench {

absl::Status ReportFile::Open(const std::filesystem::path& path) {
  path_ = path;
  if (!path_.empty()) file_.open(path_);
  return Write(ReportHeader());
}

absl::Status ReportFile::Add(const Row& row) { return Write(ReportLine(row)); }

absl::Status ReportFile::Write(const std::string& line) {
  if (path_.empty() || file_ << line << std::flush) return absl::OkStatus();
  return Invalid("cannot write %s: %s", path_.string(), std::strerror(errno));
}

}  // namespace weft::bench
