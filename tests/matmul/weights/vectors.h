// Small layers that the formats' own packers made from seeded weights. Each
// file under vectors/ names the package, version and functions. Its lines are
//
//   vector NAME
//   setting NAME INTEGER
//   tensor NAME TYPE RANK EXTENTS..., and then lines of its bytes in hex
//
// The tensor `expected` is [n, k]: what the package itself decodes.

#ifndef WEFT_TESTS_MATMUL_WEIGHTS_VECTORS_H_
#define WEFT_TESTS_MATMUL_WEIGHTS_VECTORS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "weft/matmul/weights.h"

namespace weft::test {

struct Vector {
  struct Tensor {
    DType dtype = DType::kF32;
    Extents shape;
    std::vector<uint8_t> bytes;
  };

  // By the importer that its name starts with.
  absl::StatusOr<QuantizedWeights> Import() const;

  DType activations() const { return tensors.at("expected").dtype; }
  std::vector<double> Expected() const;  // [n][k]

  std::string name;
  std::map<std::string, int64_t> settings;
  std::map<std::string, Tensor> tensors;
};

// By name.
std::map<std::string, Vector> ReadVectors();

// The bytes that a file in this folder spells in hex.
std::string ReadHexFile(const std::string& name);

}  // namespace weft::test

#endif  // WEFT_TESTS_MATMUL_WEIGHTS_VECTORS_H_
