// Probes of every architecture's conversions and scalar mathematics.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "weft/tests/probes/probe.h"

namespace weft::probes {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr DType kTypes[] = {DType::kF16, DType::kBf16, DType::kF32,
                            DType::kF64, DType::kI8,   DType::kI32};

double RoundToFloat(double x, int fraction_bits, int max_exponent) {
  if (x == 0 || !std::isfinite(x)) return x;
  const int unit = std::max(std::ilogb(x), 1 - max_exponent) - fraction_bits;
  const double rounded = std::ldexp(std::rint(std::ldexp(x, -unit)), unit);
  return std::ilogb(rounded) > max_exponent ? x * kInfinity : rounded;
}

double RoundToInteger(double x, double limit) {
  return std::isnan(x) ? 0 : std::clamp(std::rint(x), -limit, limit - 1);
}

// Written apart from platform/convert.h, which the simulator rounds with.
Bytes Round(DType to, std::vector<double> values) {
  for (double& x : values) {
    if (to == DType::kF16) x = RoundToFloat(x, 10, 15);
    if (to == DType::kBf16) x = RoundToFloat(x, 7, 127);
    if (to == DType::kF32) x = RoundToFloat(x, 23, 127);
    if (to == DType::kI8) x = RoundToInteger(x, 0x1p7);
    if (to == DType::kI32) x = RoundToInteger(x, 0x1p31);
  }
  return Encode(to, values);
}

// Ties of every format with their near neighbours, which rounding twice gets
// wrong, at the scales where some format underflows or overflows.
Bytes HardValues(DType dtype) {
  std::vector<double> values = {0, kInfinity, std::nan(""), 127.5, 128.5};
  for (const int scale :
       {-150, -134, -127, -25, -24, -15, -1, 0, 1, 7, 15, 30, 31, 127, 128}) {
    for (const double unit : {0.5, 0x1p-8, 0x1p-11, 0x1p-24}) {
      for (const double tie : {1.0, 1 + unit, 1 + 3 * unit, 2 - unit}) {
        for (const double nudge : {0.0, 0x1p-23, -0x1p-30, 0x1p-30}) {
          values.push_back(std::ldexp(tie + nudge, scale));
        }
      }
    }
  }
  const std::vector<double> positive = values;
  for (const double x : positive) values.push_back(-x);
  return Round(dtype, values);
}

Trial Rounding(const std::string& kernel, DType from, DType to) {
  const Bytes input = HardValues(from);
  const std::vector<double> values = Decode(from, input);
  return {.kernel = kernel,
          .label = absl::StrCat("to ", NameOf(to)),
          .arguments = {std::ssize(values), static_cast<int>(to)},
          .input = input,
          .expected = Round(to, values),
          .element = to};
}

Trials Conversions(DType from) {
  Trials trials;
  for (const DType to : kTypes) {
    trials.push_back(
        Rounding(absl::StrCat("convert_", NameOf(from)), from, to));
  }
  return trials;
}

Trial Permute() {
  Trial trial = {.kernel = "bitwise", .input = RandomBytes(12 * kProbeThreads)};
  for (int thread = 0; thread < kProbeThreads; ++thread) {
    for (int i = 0; i < 4; ++i) {
      uint8_t& selector = trial.input[12 * thread + 8 + i];
      selector %= 8;
      trial.expected.push_back(trial.input[12 * thread + selector]);
    }
  }
  return trial;
}

Trial MaskInto() {
  Trial trial = {.kernel = "bitwise",
                 .arguments = {1},
                 .input = RandomBytes(12 * kProbeThreads)};
  for (int i = 0; i < 4 * kProbeThreads; ++i) {
    const uint8_t* const bytes = &trial.input[i / 4 * 12 + i % 4];
    trial.expected.push_back((bytes[0] & bytes[4]) | bytes[8]);
  }
  return trial;
}

// Every two neighbours of a list meet every member of it. The list has zeros,
// subnormals, and normals whose products and differences are subnormal or tie.
Trial Pairs(DType dtype, bool subtracts, bool swaps) {
  const double least = Decode(dtype, {1, 0})[0];
  const double unit = dtype == DType::kF16 ? 0x1p-10 : 0x1p-7;
  const double normal = least / unit;
  const std::vector<double> list = {
      0,        -0.0,           least,      -3 * least, 15 * least,
      normal,   normal + least, 0.5,        1 + unit,   -1.5,
      1 / unit, 1 / unit + 9,   1 / normal, kInfinity,  std::nan("")};
  const auto result = [&](double own, double shared) {
    if (!subtracts) return own * shared;
    return swaps ? shared - own : own - shared;
  };
  // A difference must be exact, even where a double's is not.
  const auto is_allowed = [&](double own, double shared) {
    const double x = own - shared;
    return !subtracts || !std::isfinite(x) ||
           (Decode(dtype, Round(dtype, {x}))[0] == x && x + shared == own &&
            own - x == shared);
  };
  std::vector<double> pairs;
  std::vector<double> shared;
  std::vector<double> results;
  for (size_t i = 1; i < list.size(); ++i) {
    for (const double both : list) {
      if (!is_allowed(list[i - 1], both) || !is_allowed(list[i], both)) {
        continue;
      }
      pairs.insert(pairs.end(), {list[i - 1], list[i]});
      shared.push_back(both);
      results.insert(results.end(),
                     {result(list[i - 1], both), result(list[i], both)});
    }
  }
  return {.kernel = absl::StrCat("pairs_", NameOf(dtype)),
          .arguments = {std::ssize(shared), subtracts ? 1 : 0, swaps ? 1 : 0},
          .input = Join({Encode(dtype, pairs), Encode(dtype, shared)}),
          .expected = Round(dtype, results),
          .element = dtype};
}

Trials BothOrders(DType dtype, bool subtracts) {
  return {Pairs(dtype, subtracts, false), Pairs(dtype, subtracts, true)};
}

// Each code's value, the tie above it and the floats beside that, in both
// signs.
Trial PackFp8(DType dtype) {
  const auto value = [&](int code) {
    return Decode(dtype, {static_cast<uint8_t>(code)})[0];
  };
  std::vector<double> inputs;
  std::vector<double> results;
  const auto add = [&](double input, double result) {
    inputs.insert(inputs.end(), {input, -input});
    results.insert(results.end(), {result, -result});
  };
  int code = 0;
  for (; code < 0x7F && std::isfinite(value(code + 1)); ++code) {
    const auto tie = static_cast<float>((value(code) + value(code + 1)) / 2);
    add(value(code), value(code));
    add(std::nextafter(tie, 0.0F), value(code));
    add(tie, value(code + code % 2));
    add(std::nextafter(tie, 2 * tie), value(code + 1));
  }
  for (const double factor : {1.0, 1.2, kInfinity}) {
    add(factor * value(code), value(code));
  }
  add(std::nan(""), std::nan(""));
  return {.kernel = absl::StrCat("pack_", NameOf(dtype)),
          .arguments = {std::ssize(inputs)},
          .input = Encode(DType::kF32, inputs),
          .expected = Encode(dtype, results),
          .element = dtype};
}

// In the order in which the kernel numbers them.
enum Function : uint8_t { kFma, kDivide, kExp, kErf };

template <class T>
Trial Evaluate(Function function, int units_in_last_place) {
  std::vector<double> operands;
  std::vector<double> results;
  for (int i = 0; i < kProbeThreads; ++i) {
    const auto a = static_cast<T>((i - 63.5) / 13);
    const auto b = static_cast<T>(1 + i / 7.0);
    // Leaves the product's rounding error, which only a fused sum keeps.
    const T c = -(a * b);
    operands.insert(operands.end(), {a, b, c});
    const T all[] = {std::fma(a, b, c), a / b, std::exp(a), std::erf(a)};
    results.push_back(all[function]);
  }
  return {.kernel = absl::StrCat("mathematics_", NameOf(kDTypeOf<T>)),
          .arguments = {function},
          .input = Encode(kDTypeOf<T>, operands),
          .expected = Encode(kDTypeOf<T>, results),
          .element = kDTypeOf<T>,
          .tolerance = units_in_last_place * std::numeric_limits<T>::epsilon()};
}

Trials Mathematics(Function function, int units_in_last_place) {
  return {Evaluate<float>(function, units_in_last_place),
          Evaluate<double>(function, units_in_last_place)};
}

std::vector<Probe> List(const Architecture& architecture) {
  // A tolerance covers the error of the host as well as that of the GPU.
  std::vector<Probe> probes = {
      MakeProbe("permute", Permute),
      MakeProbe("mask_into", MaskInto),
      MakeProbe("fma", Mathematics, kFma, 0),
      Numerics(MakeProbe("divide", Mathematics, kDivide, 3)),
      Numerics(MakeProbe("exp", Mathematics, kExp, 4)),
      Numerics(MakeProbe("erf", Mathematics, kErf, 4))};
  for (const DType from : kTypes) {
    probes.push_back(
        MakeProbe(absl::StrCat("convert_", NameOf(from)), Conversions, from));
  }
  for (const DType to : {DType::kF16, DType::kBf16}) {
    const std::string name = absl::StrCat("pack_", NameOf(to));
    probes.push_back(MakeProbe(name, Rounding, name, DType::kF32, to));
    probes.push_back(MakeProbe(absl::StrCat("multiply_pairs_", NameOf(to)),
                               BothOrders, to, false));
    probes.push_back(MakeProbe(absl::StrCat("subtract_pairs_", NameOf(to)),
                               BothOrders, to, true));
  }
  if (!architecture.has_fp8_packing) return probes;
  for (const DType to : Fp8Types(architecture)) {
    probes.push_back(MakeProbe(absl::StrCat("pack_", NameOf(to)), PackFp8, to));
  }
  return probes;
}

const Registered<ProbeList> kProbes(List);

}  // namespace
}  // namespace weft::probes
