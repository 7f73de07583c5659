// Probes of the tensor memory accelerator: swizzles, element sizes, every axis,
// edges, multicast, and how a store clips.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "weft/tests/probes/probe.h"
#include "weft/tests/probes/swizzle.h"

namespace weft::probes {
namespace {

constexpr int kBoxImageBytes = 8 * 1024;

using Axes = Array<int, kMaxTensorMapRank>;

struct BoxCopy {
  int element_bytes = 2;
  Axes extents = {200, 40, 1, 1, 1};
  Axes box = {32, 24, 1, 1, 1};
  Axes at = {16, 3};
  int swizzle_bytes = 64;
  int place = 1024;  // In the image.
};

// Every axis is followed by a gap, which no copy should touch.
TensorMapSpec MapOf(const BoxCopy& copy, int& tensor_bytes) {
  TensorMapSpec map = {.element_bytes = copy.element_bytes,
                       .rank = kMaxTensorMapRank,
                       .box = copy.box,
                       .swizzle_bytes = copy.swizzle_bytes};
  tensor_bytes = copy.element_bytes;
  for (int axis = 0; axis < map.rank; ++axis) {
    map.extents[axis] = copy.extents[axis];
    map.stride_bytes[axis] = tensor_bytes;
    tensor_bytes = RoundUp(tensor_bytes * copy.extents[axis], 16) + 32;
  }
  return map;
}

// The offset in the tensor of the box's element `index`, if it lies inside.
std::optional<int> Locate(const TensorMapSpec& map, Axes at, int index) {
  int64_t offset = 0;
  for (int axis = 0; axis < map.rank; index /= map.box[axis++]) {
    const int coordinate = at[axis] + index % map.box[axis];
    if (coordinate < 0 || coordinate >= map.extents[axis]) return std::nullopt;
    offset += coordinate * map.stride_bytes[axis];
  }
  return static_cast<int>(offset);
}

// A load fills what lies past an edge with `fill` in every byte.
Trial Transfer(const BoxCopy& copy, bool stores, uint8_t fill = 0) {
  int tensor_bytes = 0;
  TensorMapSpec map = MapOf(copy, tensor_bytes);
  const int size = copy.element_bytes;
  int box_bytes = size;
  for (const int side : copy.box.items) box_bytes *= side;
  const Bytes image = RandomBytes(kBoxImageBytes);
  const Bytes tensor = RandomBytes(tensor_bytes, 1);
  Trial trial = {
      .kernel = stores ? "store_box" : "load_box",
      .label =
          absl::StrFormat("of %d-byte elements at (%s), %d into the image",
                          size, absl::StrJoin(copy.at.items, ", "), copy.place),
      .arguments = {kBoxImageBytes, copy.place, box_bytes, copy.at[0],
                    copy.at[1], copy.at[2], copy.at[3], copy.at[4]},
      .input = Join({image, tensor}),
      .map = map,
      .map_offset = stores ? 0 : kBoxImageBytes,
      .maps_output = stores,
      .expected = stores ? Bytes(tensor_bytes, kUntouched) : image};
  if (stores) map.extents[0] = RoundUp(map.extents[0], 16 / size);
  for (int i = 0; i < box_bytes / size; ++i) {
    const int shared = Swizzled(copy.place + i * size, copy.swizzle_bytes);
    const std::optional<int> global = Locate(map, copy.at, i);
    if (stores) {
      if (global) CopyBytes(trial.expected, *global, image, shared, size);
    } else if (global) {
      CopyBytes(trial.expected, shared, tensor, *global, size);
    } else {
      CopyBytes(trial.expected, shared, Bytes(size, fill), 0, size);
    }
  }
  return trial;
}

Trials Transfers(const std::vector<BoxCopy>& copies, bool stores) {
  Trials trials;
  for (const BoxCopy& copy : copies) trials.push_back(Transfer(copy, stores));
  return trials;
}

// The pattern follows the address, so a box may start partway through it.
std::vector<BoxCopy> WithSwizzle(int swizzle_bytes) {
  const int row_bytes = swizzle_bytes == 0 ? 48 : swizzle_bytes;
  std::vector<BoxCopy> copies;
  for (const int size : {1, 2, 4, 8}) {
    copies.push_back({.element_bytes = size,
                      .box = {row_bytes / size, 24, 1, 1, 1},
                      .swizzle_bytes = swizzle_bytes});
  }
  copies.push_back(copies[1]);
  copies.back().place += 3 * 128;
  return copies;
}

std::vector<BoxCopy> OnFiveAxes() {
  const Axes extents = {40, 6, 5, 4, 3};
  return {{.extents = extents, .box = {32, 4, 3, 2, 2}, .at = {8, 1, 2, 2, 1}},
          {.extents = extents, .box = {32, 4, 3, 2, 2}, .at = {0, 0, 4, 3, 2}},
          {.extents = extents, .box = {32, 4, 1, 1, 1}, .at = {8, 2, 4, 3, 1}}};
}

std::vector<BoxCopy> OverEdges(bool stores) {
  std::vector<BoxCopy> copies = {
      {.at = {184, 0}},  {.at = {0, 30}},
      {.at = {192, 39}}, {.at = {200, 0}},
      {.at = {0, 64}},   {.extents = {8, 1, 1, 1, 1}, .at = {0, 0}}};
  if (!stores) copies.push_back({.at = {-8, -5}});
  return copies;
}

// A load stops at the row's last element; a store runs on to a whole 16 bytes.
std::vector<BoxCopy> OnRaggedRows() {
  return {{.extents = {198, 40, 1, 1, 1}, .at = {184, 3}},
          {.extents = {193, 40, 1, 1, 1}, .at = {192, 30}}};
}

Trial FillWithNan() {
  Trial trial = Transfer({.at = {184, 30}}, false, 0xFF);
  trial.map.value().fill_with_nan = true;
  trial.element = DType::kF16;
  return trial;
}

Trial EvictFirst() {
  Trial trial = Transfer({}, false);
  trial.kernel = "load_box_evict_first";
  return trial;
}

Trials Multicast() {
  Trials trials;
  for (const int mask : {0b1111, 0b1010, 0b0011}) {
    Trial trial = Transfer({.at = {184, 3}}, false);
    std::vector<Bytes> images(8, RandomBytes(kBoxImageBytes));
    for (int block = 0; block < 8; ++block) {
      if ((mask >> block % 4 & 1) != 0) images[block] = trial.expected;
    }
    trial.kernel = "multicast_box";
    trial.label = absl::StrFormat("to blocks %#x", mask);
    trial.arguments[8] = mask;
    trial.blocks = 8;
    trial.expected = Join(images);
    trials.push_back(trial);
  }
  return trials;
}

Trial LoadBulk(const std::string& suffix) {
  constexpr int kPlace = 48;
  constexpr int kBytes = 1040;
  const Bytes input = RandomBytes(kBoxImageBytes + kBytes);
  Bytes expected(input.begin(), input.begin() + kBoxImageBytes);
  CopyBytes(expected, kPlace, input, kBoxImageBytes, kBytes);
  return {.kernel = "load_bulk" + suffix,
          .arguments = {kBoxImageBytes, kPlace, kBytes},
          .input = input,
          .expected = expected};
}

std::vector<Probe> List(const Architecture& architecture) {
  if (!architecture.has_bulk_copy) return {};
  std::vector<Probe> probes = {
      MakeProbe("bulk_load", LoadBulk, std::string()),
      MakeProbe("bulk_load_evict_first", LoadBulk, std::string("_evict_first")),
      MakeProbe("tma_multicast", Multicast),
      MakeProbe("tma_load_evict_first", EvictFirst),
      MakeProbe("tma_load_nan_fill", FillWithNan)};
  for (const bool stores : {false, true}) {
    const auto add = [&](const std::string& name,
                         const std::vector<BoxCopy>& copies) {
      probes.push_back(MakeProbe((stores ? "tma_store_" : "tma_load_") + name,
                                 Transfers, copies, stores));
    };
    for (const int swizzle : kSwizzles) {
      add(SwizzleName(swizzle), WithSwizzle(swizzle));
    }
    add("five_axes", OnFiveAxes());
    add("edges", OverEdges(stores));
    add("ragged_rows", OnRaggedRows());
  }
  return probes;
}

const Registered<ProbeList> kProbes(List);

}  // namespace
}  // namespace weft::probes
