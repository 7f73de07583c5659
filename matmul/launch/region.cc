#include "weft/matmul/launch/region.h"

#include <cstdint>

#include "absl/status/status.h"
#include "weft/matmul/launch/view_checks.h"
#include "weft/runtime/status.h"

namespace weft::launch {
namespace {

int64_t Address(const void* pointer) {
  return reinterpret_cast<intptr_t>(pointer);
}

}  // namespace

Region::Region(const char* argument, const View& elements)
    : name(argument), view(elements), span(SpanOf(view).value_or(ByteSpan{})) {}

absl::Status CheckAlignment(const Region& region, const void* at) {
  const int bytes = BytesOf(region.view.dtype);
  if (region.span.empty() || (Address(at) & (bytes - 1)) == 0) {
    return absl::OkStatus();
  }
  return Invalid("%s is at %p, which is not aligned to the %d bytes of %s",
                 region.name, at, bytes, NameOf(region.view.dtype));
}

absl::Status CheckAddress(const Region& region, const void* at) {
  if (region.span.empty()) return absl::OkStatus();
  if (at == nullptr) return Invalid("%s is null", region.name);
  if (Address(at) >= kSizeLimit || Address(at) <= -region.span.begin) {
    return Invalid("%s is at %p with strides %s, outside the address space",
                   region.name, at, Text(region.view.strides));
  }
  return absl::OkStatus();
}

absl::Status CheckApart(const Region& written, const void* at,
                        const Region& other, const void* other_at) {
  const int64_t distance = Address(other_at) - Address(at);
  if (distance + other.span.begin >= written.span.end ||
      distance + other.span.end <= written.span.begin ||
      !MayOverlap(written.view, other.view, distance)) {
    return absl::OkStatus();
  }
  return Invalid(
      "%s (at %p, shape %s, strides %s) may overlap %s (at %p, shape %s, "
      "strides %s)",
      written.name, at, Text(written.view.shape), Text(written.view.strides),
      other.name, other_at, Text(other.view.shape), Text(other.view.strides));
}

}  // namespace weft::launch
