#include "weft/matmul/launch/planner.h"

#include <algorithm>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "weft/runtime/status.h"

namespace weft::launch {
namespace {

// A batch-invariant call takes the kernel that would suit this many rows.
constexpr int64_t kNominalRows = 1024;

Estimate Cover(const Candidate& candidate, const Request& request) {
  return candidate.model.Cover(request.product, request.accesses,
                               request.max_multiprocessors);
}

// What kernels are ranked by.
double Cycles(const Candidate& candidate, const Request& request) {
  if (!request.batch_invariant) return Cover(candidate, request).cycles;
  Request nominal = request;
  Product& product = nominal.product;
  (product.transposed ? product.n : product.m).extent = kNominalRows;
  product.batch_rank = 0;
  nominal.accesses.out = {};
  return Cover(candidate, nominal).cycles;
}

// A line for each kernel of the input type but `skipped`, the closest first.
std::string Verdicts(const Device& device, const Request& request,
                     const Candidate* skipped) {
  std::vector<std::pair<double, std::string>> lines;
  for (const Candidate& candidate :
       device.Derived<Catalogue>().Taking(request.product.dtypes[kLhs])) {
    if (&candidate == skipped) continue;
    const char* name = candidate.kernel.name();
    if (const Objection objection = ObjectionOf(candidate, request)) {
      lines.emplace_back(
          std::numeric_limits<double>::infinity(),
          absl::StrCat("\n  ", name, " ", Text(objection, candidate, request)));
    } else {
      const double cycles = Cycles(candidate, request);
      lines.emplace_back(
          cycles, absl::StrFormat("\n  %s is modelled at %.2f times as long",
                                  name, cycles / Cycles(*skipped, request)));
    }
  }
  std::ranges::sort(lines);
  std::string text;
  for (const auto& [cycles, line] : lines) text += line;
  return text;
}

}  // namespace

absl::StatusOr<Choice> Choose(const Device& device, const Request& request,
                              std::string_view forced) {
  const auto& catalogue = device.Derived<Catalogue>();
  if (!forced.empty()) {
    WEFT_ASSIGN_OR_RETURN(const Candidate* named, catalogue.Find(forced));
    if (const Objection objection = ObjectionOf(*named, request)) {
      return absl::FailedPreconditionError(absl::StrCat(
          named->kernel.name(), " ", Text(objection, *named, request)));
    }
    return Choice{named, Cover(*named, request), /*forced=*/true};
  }
  const DType input = request.product.dtypes[kLhs];
  const Candidate* best = nullptr;
  double least = std::numeric_limits<double>::infinity();
  for (const Candidate& candidate : catalogue.Taking(input)) {
    if (ObjectionOf(candidate, request)) continue;
    if (const double cycles = Cycles(candidate, request); cycles < least) {
      least = cycles;
      best = &candidate;
    }
  }
  if (best != nullptr) return Choice{best, Cover(*best, request)};
  return absl::UnimplementedError(absl::StrCat(
      "lhs and rhs are ", NameOf(input), ", and no kernel linked for ",
      device.info().name, " takes ",
      catalogue.Taking(input).empty() ? "that type" : "them as they are:",
      Verdicts(device, request, nullptr)));
}

std::string Explain(const Device& device, const Request& request,
                    const Choice& choice) {
  const Product& product = request.product;
  const char* input = NameOf(product.dtypes[kLhs]);
  return absl::StrFormat(
      "%s %dx%dx%d, batch %d%s, on %s\n"
      "%s %s: %s, %d blocks, modelled busy %.2f\n"
      "Passed over are the kernels that do not take %s, and:%s\n",
      input, product.m.extent, product.n.extent, product.k.extent,
      product.batches(), product.transposed ? ", transposed to suit out" : "",
      device.info().name, choice.forced ? "Forced" : "Chose",
      choice.candidate->kernel.name(), choice.candidate->spec->Instruction(),
      choice.estimate.blocks, choice.estimate.busy, input,
      Verdicts(device, request, choice.candidate));
}

}  // namespace weft::launch
