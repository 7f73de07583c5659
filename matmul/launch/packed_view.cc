#include "weft/matmul/launch/packed_view.h"

#include <cstdint>

#include "weft/matmul/launch/view_checks.h"
#include "weft/runtime/status.h"

namespace weft::launch {
namespace {

// What keeps it from being as Pack made it, or null.
const char* FlawOf(const View& view) {
  if (BytesOf(view.dtype) != 2) return "their type is not f16 or bf16";
  const int rank = view.shape.rank();
  for (int axis = 0; axis < rank; ++axis) {
    const int64_t stride = view.strides[axis];
    if (axis < rank - 2 ? stride % (SlabLayout::kUnitBytes / 2) != 0
                        : stride != 0) {
      return "only their batch axes can be sliced";
    }
  }
  return view.packing.Flaw(view.ExtentFromEnd(2), view.ExtentFromEnd(1));
}

}  // namespace

absl::Status CheckWeights(const char* name, const View& view) {
  if (view.packing == Packing()) return CheckView(name, view, 2);
  WEFT_RETURN_IF_ERROR(
      CheckView(name, {view.dtype, view.data, view.shape, view.strides}, 2));
  if (const char* flaw = FlawOf(view)) {
    return Invalid(
        "%s is %s of shape %s and strides %s, which is no view of packed "
        "weights: %s",
        name, NameOf(view.dtype), Text(view.shape), Text(view.strides), flaw);
  }
  return CheckView(name, StorageOf(view), 2);
}

View StorageOf(const View& packed) {
  View storage = {packed.dtype, packed.data, packed.shape, packed.strides};
  const int last = storage.shape.rank() - 1;
  storage.shape[last] =
      packed.packing.MatrixBytes(packed.shape[last]) / BytesOf(packed.dtype);
  storage.strides[last] = 1;
  storage.shape[last - 1] = 1;
  return storage;
}

}  // namespace weft::launch
