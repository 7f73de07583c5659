#include "weft/bench/input/variant.h"

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "weft/bench/input/parse.h"
#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

template <class Meaning>
struct Word {
  const char* text;
  Meaning meaning;
};

// A weight format comes with its activations' default type.
struct Inputs {
  friend bool operator==(Inputs, Inputs) = default;

  DType dtype = DType::kBf16;
  WeightFormat weights = WeightFormat::kNone;
};

constexpr Word<Inputs> Plain(DType dtype) { return {NameOf(dtype), {dtype}}; }

// The first of each is the default.
constexpr Word<Inputs> kInputs[] = {
    Plain(DType::kBf16),
    Plain(DType::kF16),
    Plain(DType::kF32),
    Plain(DType::kF64),
    Plain(DType::kI8),
    Plain(DType::kE4m3),
    Plain(DType::kE5m2),
    Plain(DType::kE4m3Fnuz),
    Plain(DType::kE5m2Fnuz),
    {"int4", {.weights = WeightFormat::kInt4}},
    {"int8w", {.weights = WeightFormat::kInt8}},
    {"mxfp4", {.weights = WeightFormat::kMxfp4}}};
constexpr Word<DType> kActivations[] = {{"bf16", DType::kBf16},
                                        {"f16", DType::kF16}};
constexpr Word<int64_t> kGroups[] = {
    {"128", 128}, {"64", 64}, {"32", 32}, {"all", Scale::kAll}};
constexpr Word<Scaling> kScalings[] = {{"none", Scaling::kNone},
                                       {"tensor", Scaling::kTensor},
                                       {"row", Scaling::kRow},
                                       {"block", Scaling::kBlock}};
constexpr Word<Activation> kGates[] = {{"none", Activation::kNone},
                                       {"swiglu", Activation::kSilu},
                                       {"geglu", Activation::kGelu},
                                       {"geglu_tanh", Activation::kGeluTanh}};
constexpr Word<Gate> kPairs[] = {{"stacked", Gate::kStacked},
                                 {"interleaved", Gate::kInterleaved}};
constexpr Word<Precision> kPrecisions[] = {{"full", Precision::kFull},
                                           {"fast", Precision::kFastF32}};

template <class Meaning, size_t kCount>
absl::StatusOr<Meaning> Read(const char* what, absl::string_view text,
                             const Word<Meaning> (&words)[kCount]) {
  std::vector<std::string> known;
  for (const auto& [word, meaning] : words) {
    if (text.empty() || absl::EqualsIgnoreCase(text, word)) return meaning;
    known.emplace_back(word);
  }
  return Invalid("the %s \"%s\" is none of %s", what, text,
                 absl::StrJoin(known, ", "));
}

template <class Meaning, size_t kCount>
const char* Write(Meaning meaning, const Word<Meaning> (&words)[kCount]) {
  for (const Word<Meaning>& word : words) {
    if (word.meaning == meaning) return word.text;
  }
  return "";
}

}  // namespace

absl::Status ReadVariant(const Variant& variant, Product& product) {
  WEFT_ASSIGN_OR_RETURN(const Inputs inputs,
                        Read("type", variant.dtype, kInputs));
  WEFT_ASSIGN_OR_RETURN(
      const DType activations,
      Read("activations' type", variant.activations, kActivations));
  product.weights = inputs.weights;
  product.dtype = product.packed() ? activations : inputs.dtype;
  WEFT_ASSIGN_OR_RETURN(
      product.group,
      Read("group", WithoutZeroFraction(variant.group), kGroups));
  if (product.weights == WeightFormat::kMxfp4 && variant.group.empty()) {
    product.group = 32;
  }
  WEFT_ASSIGN_OR_RETURN(product.scaling,
                        Read("scaling", variant.scaling, kScalings));
  WEFT_ASSIGN_OR_RETURN(product.activation, Read("gate", variant.gate, kGates));
  WEFT_ASSIGN_OR_RETURN(const Gate pairs,
                        Read("pairing", variant.pairs, kPairs));
  product.gate = product.activation == Activation::kNone ? Gate::kNone : pairs;
  WEFT_ASSIGN_OR_RETURN(product.precision,
                        Read("precision", variant.precision, kPrecisions));
  return absl::OkStatus();
}

absl::Status Apply(const Variant& variant, Product& product) {
  WEFT_RETURN_IF_ERROR(ReadVariant(variant, product));
  const std::string type = VariantOf(product).dtype;
  if (!product.packed() && !(variant.activations + variant.group).empty()) {
    return Invalid(
        "activations and group go with int4, int8w and mxfp4, not %s", type);
  }
  if (product.weights == WeightFormat::kMxfp4 && product.group != 32) {
    return Invalid("mxfp4 has groups of 32, not %s", variant.group);
  }
  if (product.scaled() && BytesOf(product.dtype) != 1) {
    return Invalid("scaling goes with i8 and the 8-bit floats, not %s", type);
  }
  if (!product.gated() && !variant.pairs.empty()) {
    return Invalid("pairs goes with a gate");
  }
  const DType out = OutputType(product);
  if (product.gated() && (out == DType::kI32 || out == DType::kF64)) {
    return Invalid("the benchmark gates neither f64 nor i8 without scaling");
  }
  if (product.precision != Precision::kFull && product.dtype != DType::kF32) {
    return Invalid("the precision fast goes with f32, not %s", type);
  }
  return absl::OkStatus();
}

Variant VariantOf(const Product& product) {
  Variant variant = {.dtype = NameOf(product.dtype)};
  if (product.packed()) {
    variant = {.dtype = Write(Inputs{.weights = product.weights}, kInputs),
               .activations = NameOf(product.dtype),
               .group = Write(product.group, kGroups)};
  }
  if (product.scaled()) variant.scaling = Write(product.scaling, kScalings);
  if (product.gated()) {
    variant.gate = Write(product.activation, kGates);
    variant.pairs = Write(product.gate, kPairs);
  }
  if (product.precision != Precision::kFull) {
    variant.precision = Write(product.precision, kPrecisions);
  }
  return variant;
}

std::string VariantName(const Product& product) {
  const Variant variant = VariantOf(product);
  std::vector<std::string> words;
  for (const auto& [title, word] : kVariantWords) {
    if (!(variant.*word).empty()) words.push_back(variant.*word);
  }
  return absl::StrJoin(words, " ");
}

}  // namespace weft::bench
