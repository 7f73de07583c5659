// Probes of each `Mma<T>`: that it multiplies what kernels believe it does, and
// how it rounds.

#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "weft/runtime/status.h"
#include "weft/tests/probes/matrix_trials.h"
#include "weft/tests/probes/probe.h"

namespace weft::probes {
namespace {

// Every output must be `result` if that is given, and otherwise exact.
Probe Multiply(const MmaType& type, const std::string& suffix,
               const Product& product, std::optional<double> result = {}) {
  return {"mma_" + type.name + suffix,
          [=](Device& simulator) -> absl::StatusOr<Trials> {
            WEFT_ASSIGN_OR_RETURN(const Placements places,
                                  DescribeMma(simulator, type));
            Trial trial = MmaTrial(type, places, product);
            if (result) {
              trial.expected = Encode(
                  type.sums, std::vector<double>(places.sums.size(), *result));
            }
            return Trials{trial};
          }};
}

// A NaN, and an infinity if the type has one, which must reach one column and
// one row.
Product WithSpecials(const MmaType& type) {
  Product product = Product::Random(type.shape);
  if (!IsFp8(type.operands) || type.operands == DType::kE5m2) {
    product.lhs[{1, 2}] = std::numeric_limits<double>::infinity();
  }
  product.rhs[{5, 3}] = std::nan("");
  return product;
}

void AddNumerics(const Architecture& architecture, const MmaType& type,
                 std::vector<Probe>& probes) {
  const auto add = [&](const char* suffix, Array<double, 3> values,
                       double result) {
    const Product product =
        Product::Filled(type.shape, values[0], values[1], values[2]);
    probes.push_back(Numerics(Multiply(type, suffix, product, result)));
  };
  const double depth = type.shape.k;
  const bool is_nvidia =
      std::string_view(architecture.warp_matrix.instruction) == "mma";
  if (type.name == "tf32") {
    add("_truncates_inputs", {1 + 0x1.8p-11, 1, 0}, depth);
  }
  if (type.name == "f16") {
    const bool flushes = std::string_view(architecture.name) == kGfx90a.name;
    add("_subnormal_inputs", {0x1p-20, 1, 0}, flushes ? 0 : depth * 0x1p-20);
  }
  if (IsFp8(type.operands)) {
    const double smallest = Decode(type.operands, {1})[0];
    add("_subnormal_inputs", {smallest, 1, 0}, depth * smallest);
    // The products add up to 2^-15 of the sum.
    add("_length_of_sums", {1 / depth, 0.5, 0x1p14},
        0x1p14 + (is_nvidia ? 0 : 0.5));
  } else if (is_nvidia && type.sums == DType::kF32) {
    // The products add up to three quarters of a unit in the last place of 1.
    add("_truncates_sums", {0x1.8p-12 / depth, 0x1p-12, 1}, 1);
  }
}

std::vector<Probe> List(const Architecture& architecture) {
  std::vector<Probe> probes;
  for (const MmaType& type : MmaTypes(architecture)) {
    probes.push_back(Multiply(type, "", Product::Random(type.shape)));
    if (type.operands == DType::kI8) {
      probes.push_back(Multiply(
          type, "_wraps", Product::Filled(type.shape, -128, -128, 0x1p31 - 1),
          -0x1p31 - 1 + type.shape.k * 0x1p14));
    } else {
      probes.push_back(Multiply(type, "_specials", WithSpecials(type)));
    }
    AddNumerics(architecture, type, probes);
  }
  return probes;
}

const Registered<ProbeList> kProbes(List);

}  // namespace
}  // namespace weft::probes
