// A GPU object and a simulator object may define the same symbol only if its
// code cannot depend on the back end, since the linker keeps either one.

#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "weft/tests/machine_code/data_files.h"

namespace weft::machine_code {
namespace {

// Host code from headers that know no back end.
bool IsNeutral(const std::string& symbol) {
  return absl::StartsWith(symbol, "weft::Registered<weft::Kernel>::") ||
         absl::StartsWith(symbol, "weft::Registered<weft::CatalogueEntry>::");
}

TEST(SharedSymbols, AreNeutralExceptInTheClashingKernel) {
  const auto lists = ReadDataFiles(".symbols");
  if (lists.empty()) GTEST_SKIP() << "this build has no GPU objects";
  for (const auto& [path, text] : lists) {
    std::vector<std::string> symbols =
        absl::StrSplit(text, '\n', absl::SkipEmpty());
    // Both objects register kernels, so a list without that is a broken one.
    EXPECT_GT(std::erase_if(symbols, IsNeutral), 0) << path;
    EXPECT_EQ(symbols.empty(), !absl::StrContains(path, "clashing"))
        << path << " holds " << testing::PrintToString(symbols);
  }
}

}  // namespace
}  // namespace weft::machine_code
