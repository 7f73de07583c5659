// A checkpoint's tensor as it lies in host memory.

#ifndef WEFT_MATMUL_WEIGHTS_HOST_TENSOR_H_
#define WEFT_MATMUL_WEIGHTS_HOST_TENSOR_H_

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "weft/matmul/view.h"
#include "weft/platform/numeric.h"

namespace weft {

// Row-major with no gaps, at any alignment. It does not own its bytes. Unsigned
// integers go by the signed type of their width.
struct HostTensor {
  // Of a vector, array or span of F16, Bf16, float or integers.
  template <class Range>
  static HostTensor Of(const Range& elements, const Extents& shape) {
    using Element = std::remove_cvref_t<decltype(*std::data(elements))>;
    using Typed =
        typename std::conditional_t<std::is_integral_v<Element>,
                                    std::make_signed<Element>,
                                    std::type_identity<Element>>::type;
    return {kDTypeOf<Typed>,
            shape,
            {reinterpret_cast<const uint8_t*>(std::data(elements)),
             std::size(elements) * sizeof(Element)}};
  }

  DType dtype = DType::kF32;
  Extents shape;
  absl::Span<const uint8_t> bytes;
};

// Cuts along the first axis, as for experts that are stored in one tensor.
absl::StatusOr<std::vector<HostTensor>> Unstack(const HostTensor& tensor);

namespace weights {

// As an expected extent: any.
inline constexpr int64_t kAny = -1;

// The bytes of a tensor with no gaps, unless it is empty or too large.
absl::StatusOr<int64_t> DenseBytes(const char* name, DType dtype,
                                   const Extents& shape);

// Checks the type and the shape, and that the bytes are exactly those needed.
absl::Status CheckTensor(const char* name, const HostTensor& tensor,
                         std::initializer_list<DType> types,
                         const Extents& shape);

}  // namespace weights
}  // namespace weft

#endif  // WEFT_MATMUL_WEIGHTS_HOST_TENSOR_H_
