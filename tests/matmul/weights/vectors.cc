#include "weft/tests/matmul/weights/vectors.h"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "gtest/gtest.h"
#include "weft/platform/convert.h"

namespace weft::test {
namespace {

std::stringstream WithoutComments(const std::string& name) {
  std::ifstream file("tests/matmul/weights/" + name);
  EXPECT_TRUE(file) << name;
  std::stringstream text;
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with('#')) text << line << "\n";
  }
  return text;
}

template <class Bytes>
void AppendHex(const std::string& hex, Bytes& bytes) {
  for (size_t i = 0; i < hex.size(); i += 2) {
    bytes.push_back(std::stoi(hex.substr(i, 2), nullptr, 16));
  }
}

Vector::Tensor ReadTensor(std::istream& text) {
  std::string word;
  int rank = 0;
  text >> word >> rank;
  Vector::Tensor tensor = {
      static_cast<DType>(std::ranges::find(kDTypeNames, word) - kDTypeNames)};
  int64_t size = BytesOf(tensor.dtype);
  for (int64_t extent = 0; rank > 0 && text >> extent; --rank) {
    tensor.shape.Append(extent);
    size *= extent;
  }
  while (std::ssize(tensor.bytes) < size && text >> word) {
    AppendHex(word, tensor.bytes);
  }
  return tensor;
}

}  // namespace

absl::StatusOr<QuantizedWeights> Vector::Import() const {
  const auto optional = [&](const char* key) -> std::optional<HostTensor> {
    if (!tensors.contains(key)) return std::nullopt;
    const Tensor& found = tensors.at(key);
    return HostTensor{found.dtype, found.shape, found.bytes};
  };
  const auto tensor = [&](const char* key) {
    return optional(key).value_or(HostTensor{});
  };
  if (name.starts_with("mxfp4")) {
    return ImportMxfp4({tensor("blocks"), tensor("scales")});
  }
  const int64_t group_size = settings.at("group_size");
  if (name.starts_with("awq")) {
    return ImportAwq(
        {group_size, tensor("qweight"), tensor("qzeros"), tensor("scales")});
  }
  const int bits = static_cast<int>(settings.at("bits"));
  if (name.starts_with("gptq")) {
    return ImportGptq({static_cast<GptqVersion>(settings.at("version")), bits,
                       group_size, tensor("qweight"), tensor("qzeros"),
                       tensor("scales"), optional("g_idx")});
  }
  return ImportCompressedTensors({bits,
                                  group_size,
                                  settings.at("symmetric") != 0,
                                  {settings.at("n"), settings.at("k")},
                                  tensor("weight_packed"),
                                  tensor("weight_scale"),
                                  optional("weight_zero_point"),
                                  optional("weight_g_idx")});
}

std::vector<double> Vector::Expected() const {
  const auto& [dtype, shape, bytes] = tensors.at("expected");
  std::vector<double> values;
  for (size_t i = 0; i < bytes.size(); i += BytesOf(dtype)) {
    values.push_back(ReadElement(dtype, &bytes[i]));
  }
  return values;
}

std::map<std::string, Vector> ReadVectors() {
  std::map<std::string, Vector> vectors;
  for (const std::string format :
       {"gptq", "awq", "compressed_tensors", "mxfp4"}) {
    std::stringstream text = WithoutComments("vectors/" + format + ".txt");
    std::string current;
    for (std::string kind, name; text >> kind >> name;) {
      if (kind == "vector") {
        vectors[name].name = current = name;
      } else if (kind == "setting") {
        text >> vectors[current].settings[name];
      } else {
        vectors[current].tensors[name] = ReadTensor(text);
      }
    }
  }
  EXPECT_EQ(vectors.size(), 15);
  return vectors;
}

std::string ReadHexFile(const std::string& name) {
  std::stringstream text = WithoutComments(name);
  std::string bytes;
  for (std::string hex; text >> hex;) AppendHex(hex, bytes);
  return bytes;
}

}  // namespace weft::test
