// A tensor in device memory, with poison in its gaps and on either side.

#ifndef WEFT_TESTS_SUPPORT_GUARDED_TENSOR_H_
#define WEFT_TESTS_SUPPORT_GUARDED_TENSOR_H_

#include <cstdint>
#include <map>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "weft/matmul/view.h"
#include "weft/runtime/device.h"
#include "weft/tests/support/case.h"

namespace weft::test {

// Where each element is, counted from the first, with the last axis fastest.
std::vector<int64_t> ElementOffsets(const Extents& shape,
                                    const Extents& strides);

// Poison is 0xFF: NaN in a float, and -1 in an integer. The simulator checks
// every access, so there it is a fault to leave the elements' span; a GPU gets
// guard bands. Only pages near elements are touched, so strides may be huge.
class GuardedTensor {
 public:
  using Pages = std::map<int64_t, std::vector<uint8_t>>;  // By first byte.

  // Without `tensor.values` the elements are poison too.
  static absl::StatusOr<GuardedTensor> Make(Device& device,
                                            const Tensor& tensor);

  const MutableView& view() const { return view_; }
  // What the elements started as, with the last axis fastest.
  std::vector<double> Initial() const { return Elements(pages_); }

  // On a simulator, makes it a fault for a kernel to touch the memory at all.
  absl::Status Forbid() const { return ForbidFirst(buffer_.bytes()); }

  // Puts back everything that the memory started with.
  absl::Status Reset() const;
  // The elements as they are now. It is an error if any other byte has changed.
  absl::StatusOr<std::vector<double>> Read() const;
  absl::Status CheckUnchanged() const;
  // The bytes as they are now, which are quicker to compare.
  absl::StatusOr<Pages> Download() const;

 private:
  absl::Status ForbidFirst(int64_t bytes) const;
  uint8_t* Touch(Pages& pages, int64_t byte) const;
  std::vector<double> Elements(const Pages& pages) const;
  absl::Status CheckEqual(const Pages& pages) const;

  Device* device_ = nullptr;
  Buffer buffer_;
  MutableView view_;
  int64_t origin_ = 0;          // The byte that the view points to.
  std::vector<int64_t> bytes_;  // Of each element.
  Pages pages_;
};

}  // namespace weft::test

#endif  // WEFT_TESTS_SUPPORT_GUARDED_TENSOR_H_
