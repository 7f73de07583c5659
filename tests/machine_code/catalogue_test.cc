// Reviews the machine code of every GPU kernel that Weft ships or races. Its
// log tabulates the main loops.

#include <iostream>
#include <map>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "gtest/gtest.h"
#include "weft/matmul/kernels/entry.h"
#include "weft/platform/registry.h"
#include "weft/tests/machine_code/budget.h"
#include "weft/tests/machine_code/data_files.h"
#include "weft/tests/machine_code/decoding_rules.h"
#include "weft/tests/machine_code/listing.h"
#include "weft/tests/machine_code/rules.h"

namespace weft::machine_code {
namespace {

// `Lj`, a number and `E` is how an unsigned template argument is mangled.
const Kernel* KernelOf(const Function& function) {
  const Kernel* found = nullptr;
  Registered<Kernel>::ForEach([&](const Kernel& kernel) {
    const std::string mark =
        absl::StrCat("Lj", kernel.info.name.Fingerprint(), "E");
    if (function.architecture == kernel.architecture &&
        absl::StrContains(function.symbol, mark)) {
      found = &kernel;
    }
  });
  return found;
}

Findings ReviewKernel(const Function& function, const Kernel& kernel) {
  const Spec* spec = nullptr;
  Registered<CatalogueEntry>::ForEach([&](const CatalogueEntry& entry) {
    if (entry.kernel == &kernel) spec = &entry.spec;
  });
  if (spec == nullptr) return ReviewResources(function);
  const Subject subject(function, *spec);
  std::cout << absl::StreamFormat(
      "%5d of %5d instructions for %d k step(s), %3d registers: %s %s\n",
      subject.length, subject.steps * InstructionBudget(*spec), subject.steps,
      function.registers, kernel.architecture, kernel.info.name.c_str());
  if (spec->Decodes() && subject.is_nvidia && subject.steps > 0) {
    std::cout << absl::StreamFormat("      of which %.3f decode each weight\n",
                                    DecodingInstructions(subject));
  }
  return Review(subject);
}

TEST(Catalogue, MachineCodeKeepsEveryRule) {
  std::map<const Kernel*, int> reviews;
  for (const auto& [path, text] : ReadDataFiles(".txt")) {
    const auto functions = ParseListing(text);
    ASSERT_TRUE(functions.ok()) << path << ": " << functions.status();
    // A strategy is there to show what a worse choice costs.
    const bool has_budget = !absl::StrContains(path, "/strategies_");
    for (const Function& function : *functions) {
      const Kernel* const kernel = KernelOf(function);
      ASSERT_NE(kernel, nullptr) << function.symbol << " is not registered";
      ++reviews[kernel];
      for (const std::string& finding : ReviewKernel(function, *kernel)) {
        if (has_budget || !absl::StartsWith(finding, "instruction budget")) {
          ADD_FAILURE() << kernel->architecture << " "
                        << kernel->info.name.c_str() << ": " << finding;
        }
      }
    }
  }
  Registered<Kernel>::ForEach([&](const Kernel& kernel) {
    EXPECT_EQ(reviews[&kernel], 1) << "listings of " << kernel.architecture
                                   << " " << kernel.info.name.c_str();
  });
  if (reviews.empty()) GTEST_SKIP() << "this build has no GPU kernels";
}

}  // namespace
}  // namespace weft::machine_code
