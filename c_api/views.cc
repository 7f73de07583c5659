#include "weft/c_api/views.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "weft/runtime/status.h"

namespace weft::c_api {
namespace {

struct Type {
  DType dtype;
  weft_type in_c;
  int in_dlpack;
};

constexpr Type kTypes[] = {
    {DType::kF16, WEFT_F16, kDLFloat},
    {DType::kBf16, WEFT_BF16, kDLBfloat},
    {DType::kF32, WEFT_F32, kDLFloat},
    {DType::kF64, WEFT_F64, kDLFloat},
    {DType::kI8, WEFT_I8, kDLInt},
    {DType::kI32, WEFT_I32, kDLInt},
    {DType::kE4m3, WEFT_E4M3, WEFT_DL_E4M3},
    {DType::kE5m2, WEFT_E5M2, WEFT_DL_E5M2},
    {DType::kE4m3Fnuz, WEFT_E4M3_FNUZ, WEFT_DL_E4M3_FNUZ},
    {DType::kE5m2Fnuz, WEFT_E5M2_FNUZ, WEFT_DL_E5M2_FNUZ}};

absl::StatusOr<DType> DTypeOf(const char* name, DLDataType given) {
  for (const Type& type : kTypes) {
    if (given.code == type.in_dlpack && given.lanes == 1 &&
        given.bits == 8 * BytesOf(type.dtype)) {
      return type.dtype;
    }
  }
  return absl::UnimplementedError(absl::StrFormat(
      "%s has DLPack type code %d, bits %d and lanes %d, which is not f16, "
      "bf16, f32, f64, i8, i32, e4m3fn, e4m3fnuz, e5m2 or e5m2fnuz",
      name, given.code, given.bits, given.lanes));
}

// Managed and pinned memory belongs to no one GPU, and the host reads it too.
bool Reaches(DLDevice place, DLDevice memory) {
  switch (memory.device_type) {
    case kDLCUDAManaged:
    case kDLCUDAHost:
      return place.device_type == kDLCUDA || place.device_type == kDLCPU;
    case kDLROCMHost:
      return place.device_type == kDLROCM || place.device_type == kDLCPU;
    default:
      return place.device_type == memory.device_type &&
             place.device_id == memory.device_id;
  }
}

}  // namespace

absl::StatusOr<DType> DTypeOf(const std::string& name, int type) {
  const Type* found = std::ranges::find(kTypes, type, &Type::in_c);
  if (found == std::end(kTypes)) {
    return Invalid("%s is %d, which is no weft_type", name, type);
  }
  return found->dtype;
}

absl::Status CheckPlace(const char* name, DLDevice memory, DLDevice place) {
  if (!Reaches(place, memory)) {
    return Invalid(
        "%s is on DLPack device (type %d, id %d), but the call is on (type %d, "
        "id %d)",
        name, memory.device_type, memory.device_id, place.device_type,
        place.device_id);
  }
  return absl::OkStatus();
}

absl::StatusOr<View> ViewOf(const char* name, const DLTensor* tensor,
                            DLDevice place) {
  if (tensor == nullptr) return Invalid("%s is null", name);
  const auto& [data, memory, rank, type, shape, strides, offset] = *tensor;
  WEFT_RETURN_IF_ERROR(CheckPlace(name, memory, place));
  if (rank < 0 || rank > kMaxRank) {
    return Invalid("%s has ndim %d, not 0 to %d", name, rank, kMaxRank);
  }
  if (rank > 0 && shape == nullptr) return Invalid("%s.shape is null", name);
  WEFT_ASSIGN_OR_RETURN(const DType dtype, DTypeOf(name, type));

  const Extents extents(std::span(shape, rank));
  // An offset must not turn null into an address that looks valid.
  return Strided(
      dtype, data ? static_cast<const char*>(data) + offset : nullptr, extents,
      strides ? Extents(std::span(strides, rank)) : DenseStrides(extents));
}

absl::StatusOr<View> ViewOf(const BlasOperand& operand, int64_t batches,
                            int64_t rows, int64_t cols) {
  const auto& [name, op, data, type, leading, stride] = operand;
  if (!std::string_view("NnTtCc").contains(op)) {
    return Invalid("trans%c has character code %d, not 'N', 'T' or 'C'", name,
                   op);
  }
  WEFT_ASSIGN_OR_RETURN(const DType dtype,
                        DTypeOf(name + std::string("_type"), type));
  const bool transposed = op != 'N' && op != 'n';
  const int64_t least = std::max<int64_t>(1, transposed ? cols : rows);
  if (leading < least) {
    return Invalid("ld%c is %d, but must be at least %d", name, leading, least);
  }
  return Strided(
      dtype, data, {batches, rows, cols},
      transposed ? Extents{stride, leading, 1} : Extents{stride, 1, leading});
}

}  // namespace weft::c_api
