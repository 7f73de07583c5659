#include "weft/matmul/weights/pack.h"

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "weft/matmul/weights/arithmetic.h"
#include "weft/matmul/weights/arrangement.h"
#include "weft/matmul/weights/limits.h"
#include "weft/matmul/weights/matrix_writer.h"
#include "weft/runtime/status.h"

namespace weft {
namespace {

absl::Status CheckLike(const QuantizedWeights& matrix,
                       const QuantizedWeights& first, Gate gate) {
  WEFT_RETURN_IF_ERROR(matrix.Check());
  if (matrix.format != first.format || matrix.k != first.k ||
      matrix.n != first.n) {
    return Invalid("it is %s [%d, %d], but expert 0 is %s [%d, %d]",
                   NameOf(matrix.format), matrix.k, matrix.n,
                   NameOf(first.format), first.k, first.n);
  }
  if (gate != Gate::kNone && matrix.n % 2 != 0) {
    return Invalid("n is %d, but a gate needs an even n", matrix.n);
  }
  return absl::OkStatus();
}

absl::StatusOr<PackedWeights> PackAll(
    absl::Span<const QuantizedWeights> matrices, const PackOptions& options,
    std::optional<int64_t> experts) {
  if (!weights::IsActivationType(options.activations)) {
    return Invalid("options.activations must be f16 or bf16");
  }
  const auto for_each_matrix = [&](auto step) {
    for (int64_t i = 0; i < std::ssize(matrices); ++i) {
      if (absl::Status status = step(i); !status.ok()) {
        return experts ? Invalid("expert %d: %s", i, status.message()) : status;
      }
    }
    return absl::OkStatus();
  };
  WEFT_RETURN_IF_ERROR(for_each_matrix([&](int64_t i) {
    return CheckLike(matrices[i], matrices[0], options.gate);
  }));

  WeightsDescription description = {
      .activations = options.activations,
      .experts = experts,
      .k = matrices[0].k,
      .n = matrices[0].n,
      .packing = weights::ChoosePacking(matrices)};
  description.packing.is_stacked = options.gate == Gate::kStacked;
  if (description.packing.depth > weights::kMaxExtent) {
    return Invalid("filling up the groups makes k %d, but the most is %d",
                   description.packing.depth, weights::kMaxExtent);
  }
  std::vector<uint8_t> bytes(description.size_bytes());
  WEFT_RETURN_IF_ERROR(for_each_matrix([&](int64_t i) {
    return weights::WriteMatrix(
        matrices[i], description,
        &bytes[i * description.packing.MatrixBytes(description.n)]);
  }));
  return PackedWeights(description, std::move(bytes));
}

}  // namespace

absl::StatusOr<PackedWeights> Pack(const QuantizedWeights& matrix,
                                   const PackOptions& options) {
  return PackAll({&matrix, 1}, options, std::nullopt);
}

absl::StatusOr<PackedWeights> Pack(absl::Span<const QuantizedWeights> experts,
                                   const PackOptions& options) {
  if (experts.empty()) return Invalid("there are no experts to pack");
  return PackAll(experts, options, std::ssize(experts));
}

}  // namespace weft
