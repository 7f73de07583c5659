// The stored form of PackedWeights, which docs/weights.md defines. Files of
// version 1 must always open.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_format.h"
#include "weft/matmul/weights/arithmetic.h"
#include "weft/matmul/weights/checksum.h"
#include "weft/matmul/weights/limits.h"
#include "weft/matmul/weights/packed.h"
#include "weft/runtime/status.h"

namespace weft {
namespace {

constexpr std::string_view kMagic = "WEFTPACK";
constexpr uint32_t kVersion = 1;
constexpr uint8_t kReordered = 1;
constexpr uint8_t kStacked = 2;

struct Header {
  std::string_view Bytes() const {
    return {reinterpret_cast<const char*>(this), sizeof(*this)};
  }
  uint32_t Checksum() const {
    return weights::Crc32(Bytes().substr(0, offsetof(Header, header_checksum)));
  }

  char magic[8];
  uint32_t version;
  WeightFormat format;
  DType activations;
  uint8_t flags;
  uint8_t group;
  int64_t k;
  int64_t n;
  int64_t depth;
  int64_t experts;  // 0 for a lone matrix.
  uint64_t body_bytes;
  uint32_t body_checksum;
  uint32_t header_checksum;
};
static_assert(sizeof(Header) == 64);

template <class... Args>
absl::Status Lost(const absl::FormatSpec<Args...>& format,
                  const Args&... args) {
  return absl::DataLossError(absl::StrFormat(format, args...));
}

// Returns the header of a whole, undamaged file of this version.
absl::StatusOr<Header> ReadHeader(std::string_view stored) {
  if (!kMagic.starts_with(stored.substr(0, kMagic.size()))) {
    return absl::FailedPreconditionError(
        "these are not packed weights: they do not start with WEFTPACK");
  }
  Header header = {};
  stored.copy(reinterpret_cast<char*>(&header), sizeof(header));
  if (header.version > kVersion) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "the weights are in format version %d, but this Weft reads up to %d",
        header.version, kVersion));
  }
  if (stored.size() < sizeof(header)) {
    return Lost("the weights are cut off after %d bytes, within their header",
                stored.size());
  }
  if (header.version == 0 || header.Checksum() != header.header_checksum) {
    return Lost("the weights are corrupt: their header fails its checksum");
  }
  const std::string_view body = stored.substr(sizeof(header));
  if (body.size() != header.body_bytes) {
    return Lost("the weights %s: %d bytes follow the header, which lists %d",
                body.size() < header.body_bytes ? "are cut off"
                                                : "have bytes past their end",
                body.size(), header.body_bytes);
  }
  if (weights::Crc32(body) != header.body_checksum) {
    return Lost("the weights are corrupt: their body fails its checksum");
  }
  return header;
}

absl::Status CheckPacking(const Packing& packing, int64_t k, int64_t n) {
  WEFT_RETURN_IF_ERROR(weights::CheckMatrix(packing.format, k, n));
  const char* flaw = packing.Flaw(k, n);
  if (flaw == nullptr) return absl::OkStatus();
  return Invalid(
      "%s weights of %d x %d have a depth of %d and groups of %d: %s",
      NameOf(packing.format), k, n, packing.depth, packing.group, flaw);
}

absl::StatusOr<WeightsDescription> Describe(const Header& header) {
  if (!weights::IsActivationType(header.activations)) {
    return Invalid("the activations' type %d is neither f16 nor bf16",
                   static_cast<int>(header.activations));
  }
  if (header.flags > (kReordered | kStacked)) {
    return Invalid("the flags %#x are unknown", header.flags);
  }
  WeightsDescription description = {
      .activations = header.activations,
      .k = header.k,
      .n = header.n,
      .packing = {.format = header.format,
                  .is_reordered = (header.flags & kReordered) != 0,
                  .is_stacked = (header.flags & kStacked) != 0,
                  .group = header.group,
                  .depth = header.depth}};
  if (header.experts != 0) description.experts = header.experts;
  WEFT_RETURN_IF_ERROR(CheckPacking(description.packing, header.k, header.n));
  const int64_t matrices = description.experts.value_or(1);
  const int64_t matrix_bytes = description.packing.MatrixBytes(header.n);
  const auto body_bytes = static_cast<int64_t>(header.body_bytes);
  if (body_bytes % matrix_bytes != 0 || body_bytes / matrix_bytes != matrices ||
      matrices < 1) {
    return Invalid("a body of %d bytes is not %d matrices of %d", body_bytes,
                   matrices, matrix_bytes);
  }
  return description;
}

// Kernels index the activations by it.
absl::Status CheckOrder(const WeightsDescription& description,
                        std::string_view body, int64_t expert) {
  const Packing& packing = description.packing;
  std::vector<int32_t> order(packing.depth);
  std::memcpy(order.data(),
              &body[expert * packing.MatrixBytes(description.n) +
                    packing.OrderOffsetBytes(description.n)],
              order.size() * sizeof(int32_t));
  std::vector<bool> is_listed(description.k);
  for (const int32_t k : order) {
    if (k == -1) continue;
    if (k < 0 || k >= description.k) {
      return Invalid("the order of matrix %d lists %d, but k is %d", expert, k,
                     description.k);
    }
    if (is_listed[k]) {
      return Invalid("the order of matrix %d lists %d twice", expert, k);
    }
    is_listed[k] = true;
  }
  const auto missing = std::find(is_listed.begin(), is_listed.end(), false);
  if (missing == is_listed.end()) return absl::OkStatus();
  return Invalid("the order of matrix %d leaves out %d", expert,
                 missing - is_listed.begin());
}

}  // namespace

std::string PackedWeights::Serialize() const {
  const Packing& packing = description_.packing;
  const std::string_view body(reinterpret_cast<const char*>(bytes_.data()),
                              bytes_.size());
  Header header = {
      .version = kVersion,
      .format = packing.format,
      .activations = description_.activations,
      .flags = static_cast<uint8_t>((packing.is_reordered ? kReordered : 0) |
                                    (packing.is_stacked ? kStacked : 0)),
      .group = static_cast<uint8_t>(packing.group),
      .k = description_.k,
      .n = description_.n,
      .depth = packing.depth,
      .experts = description_.experts.value_or(0),
      .body_bytes = body.size(),
      .body_checksum = weights::Crc32(body)};
  kMagic.copy(header.magic, sizeof(header.magic));
  header.header_checksum = header.Checksum();
  std::string stored(header.Bytes());
  stored.append(body);
  return stored;
}

absl::StatusOr<PackedWeights> PackedWeights::Parse(std::string_view stored) {
  WEFT_ASSIGN_OR_RETURN(const Header header, ReadHeader(stored));
  WEFT_ASSIGN_OR_RETURN(const WeightsDescription description, Describe(header));
  const std::string_view body = stored.substr(sizeof(header));
  if (description.packing.is_reordered) {
    for (int64_t i = 0; i < description.experts.value_or(1); ++i) {
      WEFT_RETURN_IF_ERROR(CheckOrder(description, body, i));
    }
  }
  return PackedWeights(description, {body.begin(), body.end()});
}

}  // namespace weft
