// Times what a layer of each checkpoint format costs one core to import, pack,
// serialize and parse.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <list>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "weft/bench/program.h"
#include "weft/matmul/weights.h"
#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

constexpr int64_t kSide = 8192;  // Both k and n.

// Tensors of any shape that a layer has, cut from the same random words.
class Tensors {
 public:
  Tensors() {
    std::mt19937 random(kSide);
    std::ranges::generate(words_, random);
    for (int k = 0; k < kSide; ++k) order_[k] = k / 128;
    std::ranges::shuffle(order_, random);
  }

  HostTensor Words(int64_t rows, int64_t cols) const {
    return First(words_, rows, cols);
  }
  HostTensor Scales(int64_t rows, int64_t cols) const {
    return First(scales_, rows, cols);
  }
  GptqTensors Gptq(int bits, int64_t group, bool reordered = false) const {
    const int64_t words = kSide * bits / 32, groups = kSide / group;
    GptqTensors gptq = {GptqVersion::kV2,
                        bits,
                        group,
                        Words(words, kSide),
                        Words(groups, words),
                        Scales(groups, kSide)};
    if (reordered) gptq.g_idx = HostTensor::Of(order_, {kSide});
    return gptq;
  }
  Mxfp4Tensors Mxfp4() const {
    return {{DType::kI8, {kSide, kSide / 2}, Words(kSide, kSide / 8).bytes},
            First(exponents_, kSide, kSide / 32)};
  }

 private:
  template <class T>
  static HostTensor First(const std::vector<T>& all, int64_t rows,
                          int64_t cols) {
    return HostTensor::Of(absl::MakeConstSpan(all).first(rows * cols),
                          {rows, cols});
  }

  std::vector<uint32_t> words_ = std::vector<uint32_t>(kSide * kSide / 4);
  std::vector<float> scales_ = std::vector(kSide * kSide / 32, 0.01F);
  std::vector<uint8_t> exponents_ =
      std::vector<uint8_t>(kSide * kSide / 32, 120);
  std::vector<int32_t> order_ = std::vector<int32_t>(kSide);
};

using Importer = std::function<absl::StatusOr<QuantizedWeights>()>;

constexpr PackOptions kOptions = {.activations = DType::kBf16};

// What each step starts from. Making it shows that no step fails.
struct Stages {
  static absl::StatusOr<Stages> From(const Importer& import) {
    WEFT_ASSIGN_OR_RETURN(QuantizedWeights matrix, import());
    WEFT_ASSIGN_OR_RETURN(PackedWeights packed, Pack(matrix, kOptions));
    std::string stored = packed.Serialize();
    WEFT_RETURN_IF_ERROR(PackedWeights::Parse(stored).status());
    return Stages{std::move(matrix), std::move(packed), std::move(stored)};
  }

  QuantizedWeights matrix;
  PackedWeights packed;
  std::string stored;
};

// The arguments must outlive the run.
void AddSteps(const std::string& format, const Importer& import,
              const Stages& stages) {
  const auto add = [&](const char* name, auto step) {
    benchmark::RegisterBenchmark((format + "/" + name).c_str(),
                                 [step](benchmark::State& state) {
                                   while (state.KeepRunning()) {
                                     auto result = step();
                                     benchmark::DoNotOptimize(result);
                                   }
                                 })
        ->Unit(benchmark::kMillisecond);
  };
  add("Import", [&] { return import(); });
  add("Pack", [&] { return Pack(stages.matrix, kOptions); });
  add("Serialize", [&] { return stages.packed.Serialize(); });
  add("Parse", [&] { return PackedWeights::Parse(stages.stored); });
}

absl::StatusOr<int> Main() {
  const Tensors of;
  constexpr int64_t kWords = kSide / 8, kGroups = kSide / 128;
  const std::pair<const char*, Importer> formats[] = {
      {"gptq_int4_128", [&] { return ImportGptq(of.Gptq(4, 128)); }},
      {"gptq_int4_128_ordered",
       [&] { return ImportGptq(of.Gptq(4, 128, /*reordered=*/true)); }},
      {"gptq_int4_32", [&] { return ImportGptq(of.Gptq(4, 32)); }},
      {"gptq_int8_128", [&] { return ImportGptq(of.Gptq(8, 128)); }},
      {"awq_int4_128",
       [&] {
         return ImportAwq({128, of.Words(kSide, kWords),
                           of.Words(kGroups, kWords),
                           of.Scales(kGroups, kSide)});
       }},
      {"compressed_int4_128",
       [&] {
         return ImportCompressedTensors(
             {.bits = 4,
              .group_size = 128,
              .symmetric = true,
              .weight_shape = {kSide, kSide},
              .weight_packed = of.Words(kSide, kWords),
              .weight_scale = of.Scales(kSide, kGroups)});
       }},
      {"mxfp4", [&] { return ImportMxfp4(of.Mxfp4()); }}};
  std::list<Stages> kept;
  for (const auto& [format, import] : formats) {
    WEFT_ASSIGN_OR_RETURN(Stages stages, Stages::From(import));
    AddSteps(format, import, kept.emplace_back(std::move(stages)));
  }
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) {
  return weft::bench::RunProgram(
      argc, argv, "Times importing and packing an 8192x8192 layer.",
      weft::bench::Main);
}
