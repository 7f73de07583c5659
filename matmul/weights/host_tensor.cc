#include "weft/matmul/weights/host_tensor.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "weft/runtime/status.h"

namespace weft {
namespace {

std::string ShapeText(const Extents& shape, bool is_pattern = false) {
  const auto append = [&](std::string* text, int64_t extent) {
    const bool is_open = is_pattern && extent == weights::kAny;
    text->append(is_open ? "any" : absl::StrCat(extent));
  };
  return absl::StrCat("[", absl::StrJoin(shape, ", ", append), "]");
}

absl::Status CheckBytes(const char* name, const HostTensor& tensor) {
  WEFT_ASSIGN_OR_RETURN(const int64_t bytes,
                        weights::DenseBytes(name, tensor.dtype, tensor.shape));
  if (tensor.bytes.data() == nullptr) return Invalid("%s has no data", name);
  if (std::ssize(tensor.bytes) != bytes) {
    return Invalid("%s has %d bytes, but its shape %s takes %d", name,
                   tensor.bytes.size(), ShapeText(tensor.shape), bytes);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<HostTensor>> Unstack(const HostTensor& tensor) {
  WEFT_RETURN_IF_ERROR(CheckBytes("the tensor", tensor));
  const Extents shape =
      absl::MakeConstSpan(tensor.shape.begin() + 1, tensor.shape.end());
  const size_t bytes = tensor.bytes.size() / tensor.shape[0];
  std::vector<HostTensor> parts;
  for (size_t start = 0; start < tensor.bytes.size(); start += bytes) {
    parts.push_back({tensor.dtype, shape, tensor.bytes.subspan(start, bytes)});
  }
  return parts;
}

absl::StatusOr<int64_t> weights::DenseBytes(const char* name, DType dtype,
                                            const Extents& shape) {
  if (shape.rank() < 1 || shape.rank() > kMaxRank) {
    return Invalid("%s has rank %d: it is missing, or has more than %d axes",
                   name, shape.rank(), kMaxRank);
  }
  int64_t bytes = BytesOf(dtype);
  for (const int64_t extent : shape) {
    if (extent < 1 || __builtin_mul_overflow(bytes, extent, &bytes)) {
      return Invalid(
          "%s has the shape %s, %s", name, ShapeText(shape),
          extent < 1 ? "which holds nothing" : "whose size overflows");
    }
  }
  return bytes;
}

absl::Status weights::CheckTensor(const char* name, const HostTensor& tensor,
                                  std::initializer_list<DType> types,
                                  const Extents& shape) {
  WEFT_RETURN_IF_ERROR(CheckBytes(name, tensor));
  if (!std::ranges::contains(types, tensor.dtype)) {
    const auto append = [](std::string* text, DType type) {
      text->append(NameOf(type));
    };
    return Invalid("%s is %s, but must be %s", name, NameOf(tensor.dtype),
                   absl::StrJoin(types, " or ", append));
  }
  const auto matches = [](int64_t extent, int64_t expected) {
    return expected == kAny || extent == expected;
  };
  if (!std::ranges::equal(tensor.shape, shape, matches)) {
    return Invalid(
        "%s has the shape %s, but the other tensors and settings call for %s",
        name, ShapeText(tensor.shape), ShapeText(shape, /*is_pattern=*/true));
  }
  return absl::OkStatus();
}

}  // namespace weft
