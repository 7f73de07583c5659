// The C functions for packed weights.

#include "weft/c_api/weights.h"

#include <cstdint>
#include <cstdlib>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "weft/c_api/arguments.h"
#include "weft/c_api/boundary.h"
#include "weft/c_api/device.h"
#include "weft/c_api/layers.h"
#include "weft/c_api/views.h"
#include "weft/matmul/weights.h"

namespace weft::c_api {
namespace {

// Joins `parts` layers from `first` on.
absl::StatusOr<QuantizedWeights> ImportParts(const weft_layer* layers,
                                             int64_t first, int parts) {
  std::vector<QuantizedWeights> matrices;
  for (int64_t index = first; index < first + parts; ++index) {
    absl::StatusOr<QuantizedWeights> matrix = Import(layers[index]);
    if (!matrix.ok()) {
      return absl::Status(
          matrix.status().code(),
          absl::StrFormat("layers[%d]: %s", index, matrix.status().message()));
    }
    if (parts == 1) return matrix;
    matrices.push_back(*std::move(matrix));
  }
  return Stack(matrices);
}

absl::StatusOr<PackedWeights> PackLayers(const weft_layer* layers, int experts,
                                         int parts,
                                         const PackOptions& options) {
  WEFT_REQUIRE_POINTER(layers);
  if (experts < 0) return Invalid("experts is negative: %d", experts);
  if (parts < 1) return Invalid("parts is %d, but must be at least 1", parts);
  std::vector<QuantizedWeights> matrices;
  for (int64_t expert = 0; expert < Max(experts, 1); ++expert) {
    WEFT_ASSIGN_OR_RETURN(matrices.emplace_back(),
                          ImportParts(layers, expert * parts, parts));
  }
  return experts == 0 ? Pack(matrices[0], options) : Pack(matrices, options);
}

}  // namespace
}  // namespace weft::c_api

using weft::c_api::Guarded;

weft_status weft_pack_weights(const weft_layer* layers, int experts, int parts,
                              int activations, int gate, void** packed,
                              int64_t* packed_bytes) {
  return Guarded([&]() -> absl::Status {
    WEFT_REQUIRE_POINTER(packed);
    *packed = nullptr;
    WEFT_REQUIRE_POINTER(packed_bytes);
    weft::PackOptions options;
    WEFT_ASSIGN_OR_RETURN(options.activations,
                          weft::c_api::DTypeOf("activations", activations));
    WEFT_ASSIGN_OR_RETURN(options.gate, weft::c_api::GateOf(gate));
    WEFT_ASSIGN_OR_RETURN(
        const weft::PackedWeights weights,
        weft::c_api::PackLayers(layers, experts, parts, options));
    const std::string stored = weights.Serialize();
    *packed = std::malloc(stored.size());
    if (*packed == nullptr) throw std::bad_alloc();
    *packed_bytes = static_cast<int64_t>(
        stored.copy(static_cast<char*>(*packed), stored.size()));
    return absl::OkStatus();
  });
}

weft_status weft_load_weights(weft_device* device, const void* packed,
                              int64_t packed_bytes, void* memory,
                              int64_t memory_bytes, weft_weights** weights) {
  return Guarded([&]() -> absl::Status {
    WEFT_REQUIRE_POINTER(weights);
    *weights = nullptr;
    WEFT_REQUIRE_POINTER(device);
    WEFT_REQUIRE_POINTER(packed);
    WEFT_REQUIRE_POINTER(memory);
    if (reinterpret_cast<uintptr_t>(memory) % 16 != 0) {
      return weft::Invalid("memory is at %p, but must be aligned to 16 bytes",
                           memory);
    }
    if (packed_bytes < 0) {
      return weft::Invalid("packed_bytes is negative: %d", packed_bytes);
    }
    WEFT_ASSIGN_OR_RETURN(
        const weft::PackedWeights parsed,
        weft::PackedWeights::Parse({static_cast<const char*>(packed),
                                    static_cast<size_t>(packed_bytes)}));
    const int64_t bytes = parsed.description().size_bytes();
    if (memory_bytes < bytes) {
      return weft::Invalid("memory_bytes is %d, but the weights take %d",
                           memory_bytes, bytes);
    }
    WEFT_RETURN_IF_ERROR(
        device->device->CopyToDevice(memory, parsed.bytes().data(), bytes));
    *weights = new weft_weights{parsed.At(memory), device->place};
    return absl::OkStatus();
  });
}

void weft_free_weights(weft_weights* weights) { delete weights; }
