// The words that say what kind of product a shape is run as. Flags, shapes
// files and reports all use them.

#ifndef WEFT_BENCH_INPUT_VARIANT_H_
#define WEFT_BENCH_INPUT_VARIANT_H_

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "weft/bench/input/product.h"

namespace weft::bench {

// An empty word is the default, or does not apply.
struct Variant {
  friend bool operator==(const Variant&, const Variant&) = default;

  std::string dtype;
  std::string activations;
  std::string group;
  std::string scaling;
  std::string gate;
  std::string pairs;
  std::string precision;
};

inline constexpr std::pair<const char*, std::string Variant::*>
    kVariantWords[] = {{"dtype", &Variant::dtype},
                       {"activations", &Variant::activations},
                       {"group", &Variant::group},
                       {"scaling", &Variant::scaling},
                       {"gate", &Variant::gate},
                       {"pairs", &Variant::pairs},
                       {"precision", &Variant::precision}};

// Makes the product one of that kind, if each word is known.
absl::Status ReadVariant(const Variant& variant, Product& product);

// The same, if they also go together.
absl::Status Apply(const Variant& variant, Product& product);

Variant VariantOf(const Product& product);

// Returns the words in a line, such as "int4 bf16 128 swiglu stacked".
std::string VariantName(const Product& product);

}  // namespace weft::bench

#endif  // WEFT_BENCH_INPUT_VARIANT_H_
