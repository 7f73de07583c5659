#include "weft/matmul/weights/quantized.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "weft/matmul/weights/arithmetic.h"
#include "weft/matmul/weights/limits.h"
#include "weft/runtime/status.h"

namespace weft {
namespace {

// Checks that `values` is [n][columns], and that none exceeds `largest`.
absl::Status CheckTable(const char* name, const std::vector<uint8_t>& values,
                        int64_t n, int64_t columns, int largest) {
  if (std::ssize(values) != n * columns) {
    return Invalid("%s has %d elements, but %d rows of %d are needed", name,
                   values.size(), n, columns);
  }
  uint8_t most = 0;
  for (const uint8_t value : values) most = std::max(most, value);
  if (most <= largest) return absl::OkStatus();
  const int64_t at = std::ranges::find(values, most) - values.begin();
  return Invalid("%s[%d][%d] is %d, but the most is %d", name, at / columns,
                 at % columns, most, largest);
}

absl::Status CheckEqualGroups(const QuantizedWeights& matrix) {
  const int64_t size = matrix.group_size;
  if (matrix.format == WeightFormat::kMxfp4 && size != weights::kMxfp4Group) {
    return Invalid("group_size is %d, but that of mxfp4 is 32", size);
  }
  if (size < matrix.k && (size <= 0 || size % SlabLayout::kLeastGroup != 0)) {
    return Invalid("group_size is %d, but must be a multiple of 32 or k = %d",
                   size, matrix.k);
  }
  const int64_t groups = matrix.GroupOf(matrix.k - 1) + 1;
  if (std::ssize(matrix.scales) != matrix.n * groups) {
    return Invalid("scales has %d elements, but %d rows of %d are needed",
                   matrix.scales.size(), matrix.n, groups);
  }
  return absl::OkStatus();
}

absl::Status CheckListedGroups(const QuantizedWeights& matrix) {
  if (matrix.format == WeightFormat::kMxfp4) {
    return Invalid("mxfp4 weights cannot have a group_of_k");
  }
  if (std::ssize(matrix.group_of_k) != matrix.k) {
    return Invalid("group_of_k has %d elements, but k is %d",
                   matrix.group_of_k.size(), matrix.k);
  }
  if (std::ssize(matrix.scales) % matrix.n != 0) {
    return Invalid("scales has %d elements, which are not %d equal rows",
                   matrix.scales.size(), matrix.n);
  }
  const int64_t groups = matrix.groups();
  for (int64_t k = 0; k < matrix.k; ++k) {
    if (matrix.GroupOf(k) < 0 || matrix.GroupOf(k) >= groups) {
      return Invalid("k = %d is in group %d, but there are scales for %d", k,
                     matrix.GroupOf(k), groups);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckStackable(const QuantizedWeights& part,
                            const QuantizedWeights& first) {
  WEFT_RETURN_IF_ERROR(part.Check());
  if (part.format != first.format || part.k != first.k ||
      part.groups() != first.groups()) {
    return Invalid(
        "it is %s with k = %d in %d groups, but part 0 is %s with k = %d in %d",
        NameOf(part.format), part.k, part.groups(), NameOf(first.format),
        first.k, first.groups());
  }
  for (int64_t k = 0; k < part.k; ++k) {
    if (part.GroupOf(k) != first.GroupOf(k)) {
      return Invalid(
          "the activation orders differ: k = %d is in group %d, but in group "
          "%d of part 0. Pack and multiply the parts separately",
          k, part.GroupOf(k), first.GroupOf(k));
    }
  }
  return absl::OkStatus();
}

template <class T>
std::vector<T> Joined(absl::Span<const QuantizedWeights> parts,
                      std::vector<T> QuantizedWeights::* table) {
  size_t size = 0;
  for (const QuantizedWeights& part : parts) size += (part.*table).size();
  std::vector<T> joined;
  joined.reserve(size);
  for (const QuantizedWeights& part : parts) {
    joined.append_range(part.*table);
  }
  return joined;
}

}  // namespace

absl::Status QuantizedWeights::Check() const {
  WEFT_RETURN_IF_ERROR(weights::CheckMatrix(format, k, n));
  const int largest = weights::LargestCode(format);
  WEFT_RETURN_IF_ERROR(CheckTable("codes", codes, n, k, largest));
  WEFT_RETURN_IF_ERROR(group_of_k.empty() ? CheckEqualGroups(*this)
                                          : CheckListedGroups(*this));
  return CheckTable("zero_points", zero_points, n,
                    format == WeightFormat::kMxfp4 ? 0 : groups(), largest);
}

double QuantizedWeights::ValueAt(int64_t at_k, int64_t at_n,
                                 DType activations) const {
  const int64_t block = at_n * groups() + GroupOf(at_k);
  const double unscaled = weights::Unscaled(
      format, codes[at_n * k + at_k],
      format == WeightFormat::kMxfp4 ? 0 : zero_points[block]);
  if (unscaled == 0) return 0;  // Even if the scale is too large for the type.
  return weights::RoundedTo(
      activations, unscaled * weights::RoundedTo(activations, scales[block]));
}

absl::StatusOr<QuantizedWeights> Stack(
    absl::Span<const QuantizedWeights> parts) {
  if (parts.empty()) return Invalid("there are no parts to stack");
  int64_t n = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (absl::Status fits = CheckStackable(parts[i], parts[0]); !fits.ok()) {
      return Invalid("part %d: %s", i, fits.message());
    }
    n += parts[i].n;
  }
  return QuantizedWeights{
      .format = parts[0].format,
      .k = parts[0].k,
      .n = n,
      .codes = Joined(parts, &QuantizedWeights::codes),
      .group_size = parts[0].group_size,
      .scales = Joined(parts, &QuantizedWeights::scales),
      .zero_points = Joined(parts, &QuantizedWeights::zero_points),
      .group_of_k = parts[0].group_of_k};
}

}  // namespace weft
