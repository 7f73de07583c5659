#include "weft/tests/support/guarded_tensor.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "weft/platform/convert.h"
#include "weft/runtime/simulator.h"
#include "weft/runtime/status.h"

namespace weft::test {
namespace {

constexpr int64_t kPageBytes = 1 << 20;
constexpr int64_t kGuardBytes = 4096;
constexpr uint8_t kPoison = 0xFF;

uint8_t* Bytes(const Buffer& buffer) {
  return static_cast<uint8_t*>(buffer.data());
}

}  // namespace

std::vector<int64_t> ElementOffsets(const Extents& shape,
                                    const Extents& strides) {
  std::vector<int64_t> offsets = {0};
  for (int axis = 0; axis < shape.rank(); ++axis) {
    std::vector<int64_t> longer;
    longer.reserve(offsets.size() * shape[axis]);
    for (const int64_t offset : offsets) {
      for (int64_t i = 0; i < shape[axis]; ++i) {
        longer.push_back(offset + i * strides[axis]);
      }
    }
    offsets = std::move(longer);
  }
  return offsets;
}

absl::StatusOr<GuardedTensor> GuardedTensor::Make(Device& device,
                                                  const Tensor& tensor) {
  GuardedTensor made;
  made.device_ = &device;
  made.view_ = Strided(tensor.dtype, nullptr, tensor.shape, tensor.strides);
  made.bytes_ = ElementOffsets(tensor.shape, tensor.strides);
  if (made.bytes_.empty()) return made;

  const int64_t element_bytes = BytesOf(tensor.dtype);
  const int64_t guard = device.info().simulated ? 0 : kGuardBytes;
  const auto [lowest, highest] = std::ranges::minmax(made.bytes_);
  made.origin_ = guard + (tensor.offset - lowest) * element_bytes;
  const int64_t size = made.origin_ + (highest + 1) * element_bytes + guard;
  WEFT_ASSIGN_OR_RETURN(made.buffer_, device.Allocate(size));
  made.view_.data = Bytes(made.buffer_) + made.origin_;

  made.Touch(made.pages_, 0);
  made.Touch(made.pages_, size - 1);
  for (int64_t i = 0; int64_t& byte : made.bytes_) {
    byte = made.origin_ + byte * element_bytes;
    uint8_t* element = made.Touch(made.pages_, byte);
    if (tensor.values) {
      WriteElement(tensor.dtype, element,
                   tensor.values(IndexOf(tensor.shape, i)));
    }
    ++i;
  }
  WEFT_RETURN_IF_ERROR(made.Reset());
  WEFT_RETURN_IF_ERROR(made.ForbidFirst(tensor.offset * element_bytes));
  return made;
}

absl::Status GuardedTensor::ForbidFirst(int64_t bytes) const {
  Simulator* simulator = Simulator::From(*device_);
  if (simulator == nullptr || bytes == 0) return absl::OkStatus();
  return simulator->Permit(buffer_.data(), bytes, sim::Permission::kNone);
}

absl::Status GuardedTensor::Reset() const {
  for (const auto& [start, page] : pages_) {
    WEFT_RETURN_IF_ERROR(device_->CopyToDevice(Bytes(buffer_) + start,
                                               page.data(), std::ssize(page)));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<double>> GuardedTensor::Read() const {
  WEFT_ASSIGN_OR_RETURN(Pages now, Download());
  std::vector<double> elements = Elements(now);
  for (const int64_t byte : bytes_) {
    const int64_t within = byte % kPageBytes;
    std::memcpy(Touch(now, byte), &pages_.at(byte - within)[within],
                BytesOf(view_.dtype));
  }
  WEFT_RETURN_IF_ERROR(CheckEqual(now));
  return elements;
}

absl::Status GuardedTensor::CheckUnchanged() const {
  WEFT_ASSIGN_OR_RETURN(const Pages now, Download());
  return CheckEqual(now);
}

uint8_t* GuardedTensor::Touch(Pages& pages, int64_t byte) const {
  const int64_t start = byte - byte % kPageBytes;
  const int64_t size = std::min(kPageBytes, buffer_.bytes() - start);
  return &pages.try_emplace(start, size, kPoison).first->second[byte - start];
}

std::vector<double> GuardedTensor::Elements(const Pages& pages) const {
  std::vector<double> elements;
  elements.reserve(bytes_.size());
  for (const int64_t byte : bytes_) {
    const int64_t within = byte % kPageBytes;
    elements.push_back(
        ReadElement(view_.dtype, &pages.at(byte - within)[within]));
  }
  return elements;
}

absl::StatusOr<GuardedTensor::Pages> GuardedTensor::Download() const {
  Pages now = pages_;
  for (auto& [start, page] : now) {
    WEFT_RETURN_IF_ERROR(device_->CopyToHost(
        page.data(), Bytes(buffer_) + start, std::ssize(page)));
  }
  return now;
}

absl::Status GuardedTensor::CheckEqual(const Pages& pages) const {
  for (const auto& [start, page] : pages) {
    if (page == pages_.at(start)) continue;
    const auto changed = std::ranges::mismatch(page, pages_.at(start)).in1;
    return absl::DataLossError(absl::StrCat(
        "a stray write, ", start + (changed - page.begin()) - origin_,
        " bytes from a ", NameOf(view_.dtype), " operand's pointer"));
  }
  return absl::OkStatus();
}

}  // namespace weft::test
