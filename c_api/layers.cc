#include "weft/c_api/layers.h"

#include <cstddef>
#include <cstdint>
#include <optional>

#include "weft/c_api/views.h"
#include "weft/runtime/status.h"

namespace weft::c_api {
namespace {

absl::StatusOr<HostTensor> HostTensorOf(const char* name,
                                        const DLTensor* tensor) {
  if (tensor == nullptr) return Invalid("%s is null", name);
  DLTensor as_signed = *tensor;
  if (as_signed.dtype.code == kDLUInt) as_signed.dtype.code = kDLInt;
  WEFT_ASSIGN_OR_RETURN(const View view, ViewOf(name, &as_signed, {kDLCPU, 0}));
  if (view.data == nullptr) return Invalid("%s.data is null", name);

  WEFT_ASSIGN_OR_RETURN(const int64_t bytes,
                        weights::DenseBytes(name, view.dtype, view.shape));
  const Extents dense = DenseStrides(view.shape);
  for (int axis = view.shape.rank() - 1; axis >= 0; --axis) {
    if (view.shape[axis] > 1 && view.strides[axis] != dense[axis]) {
      return Invalid(
          "%s has stride %d on axis %d, but must be row-major with no gaps",
          name, view.strides[axis], axis);
    }
  }
  return HostTensor{
      view.dtype,
      view.shape,
      {static_cast<const uint8_t*>(view.data), static_cast<size_t>(bytes)}};
}

struct Tensors {
  HostTensor codes;
  HostTensor scales;
  std::optional<HostTensor> zero_points;
  std::optional<HostTensor> group_of_k;
};

absl::StatusOr<Tensors> TensorsOf(const weft_layer& layer) {
  Tensors made;
  WEFT_ASSIGN_OR_RETURN(made.codes, HostTensorOf("codes", layer.codes));
  WEFT_ASSIGN_OR_RETURN(made.scales, HostTensorOf("scales", layer.scales));
  if (layer.zero_points != nullptr) {
    WEFT_ASSIGN_OR_RETURN(made.zero_points,
                          HostTensorOf("zero_points", layer.zero_points));
  }
  if (layer.group_of_k != nullptr) {
    WEFT_ASSIGN_OR_RETURN(made.group_of_k,
                          HostTensorOf("group_of_k", layer.group_of_k));
  }
  return made;
}

absl::StatusOr<QuantizedWeights> ImportByFormat(const weft_layer& layer,
                                                const Tensors& tensors) {
  const auto& [codes, scales, zero_points, group_of_k] = tensors;
  switch (layer.format) {
    case WEFT_GPTQ_V1:
    case WEFT_GPTQ_V2:
      if (!zero_points) return Invalid("GPTQ needs zero_points");
      return ImportGptq(
          {layer.format == WEFT_GPTQ_V1 ? GptqVersion::kV1 : GptqVersion::kV2,
           layer.bits, layer.group_size, codes, *zero_points, scales,
           group_of_k});
    case WEFT_AWQ:
      if (layer.bits != 4 || !zero_points || group_of_k) {
        return Invalid("AWQ needs 4 bits, zero_points and no group_of_k");
      }
      return ImportAwq({layer.group_size, codes, *zero_points, scales});
    case WEFT_COMPRESSED_SYMMETRIC:
    case WEFT_COMPRESSED_ASYMMETRIC:
      return ImportCompressedTensors({layer.bits,
                                      layer.group_size,
                                      layer.format == WEFT_COMPRESSED_SYMMETRIC,
                                      {codes.shape[0], layer.k},
                                      codes,
                                      scales,
                                      zero_points,
                                      group_of_k});
    case WEFT_MXFP4:
      if (layer.bits != 4 || layer.group_size != 32 || zero_points ||
          group_of_k) {
        return Invalid(
            "MXFP4 needs 4 bits, a group_size of 32, and neither zero_points "
            "nor group_of_k");
      }
      return ImportMxfp4({codes, scales});
    default:
      return Invalid("format is %d, which is no weft_checkpoint_format",
                     layer.format);
  }
}

}  // namespace

absl::StatusOr<QuantizedWeights> Import(const weft_layer& layer) {
  WEFT_ASSIGN_OR_RETURN(const Tensors tensors, TensorsOf(layer));
  WEFT_ASSIGN_OR_RETURN(QuantizedWeights matrix,
                        ImportByFormat(layer, tensors));
  if (matrix.k != layer.k) {
    return Invalid("k is %d, but the codes are for a k of %d", layer.k,
                   matrix.k);
  }
  return matrix;
}

}  // namespace weft::c_api
