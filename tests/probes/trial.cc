#include "weft/tests/probes/trial.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "weft/platform/convert.h"
#include "weft/runtime/status.h"

namespace weft::probes {
namespace {

bool Agree(double got, double wanted, double tolerance) {
  if (std::isnan(got) && std::isnan(wanted)) return true;
  if (got == wanted) return std::signbit(got) == std::signbit(wanted);
  return std::abs(got - wanted) < tolerance * std::abs(wanted);
}

}  // namespace

bool IsLinked(std::string_view architecture, bool on_gpu) {
  bool linked = false;
  Registered<Kernel>::ForEach([&](const Kernel& kernel) {
    linked |= kernel.architecture == architecture &&
              (kernel.gpu_entry != nullptr) == on_gpu;
  });
  return linked;
}

absl::StatusOr<Bytes> RunTrial(Device& device, const Trial& trial) {
  Bytes result(trial.expected.size());
  WEFT_ASSIGN_OR_RETURN(const LoadedKernel kernel,
                        device.FindKernel(trial.kernel));
  WEFT_ASSIGN_OR_RETURN(const Buffer input,
                        device.Allocate(std::ssize(trial.input)));
  WEFT_ASSIGN_OR_RETURN(const Buffer output,
                        device.Allocate(std::ssize(result)));
  WEFT_RETURN_IF_ERROR(device.CopyToDevice(input.data(), trial.input.data(),
                                           std::ssize(trial.input)));
  WEFT_RETURN_IF_ERROR(
      device.Memset(output.data(), kUntouched, std::ssize(result)));

  ProbeParams params = {.input = input.data(),
                        .output = output.data(),
                        .arguments = trial.arguments};
  if (trial.map) {
    TensorMapSpec spec = *trial.map;
    spec.base = trial.maps_output ? params.Out<char>(trial.map_offset)
                                  : params.In<char>(trial.map_offset);
    WEFT_ASSIGN_OR_RETURN(params.map, device.EncodeTensorMap(spec));
  }
  for (int launch = 0; launch <= trial.dependent_launches; ++launch) {
    WEFT_RETURN_IF_ERROR(device.Launch(
        kernel, params, {.blocks = trial.blocks, .dependent = launch > 0}));
  }
  WEFT_RETURN_IF_ERROR(
      device.CopyToHost(result.data(), output.data(), std::ssize(result)));
  return result;
}

absl::Status Compare(const Trial& trial, const Bytes& got,
                     const Bytes& wanted) {
  constexpr int kShown = 8;
  const std::vector<double> ours = Decode(trial.element, got);
  const std::vector<double> theirs = Decode(trial.element, wanted);
  if (theirs.empty()) return Invalid("%s expects nothing", trial.kernel);
  int wrong = 0;
  std::string shown;
  for (int i = 0; i < std::ssize(theirs); ++i) {
    if (Agree(ours.at(i), theirs[i], trial.tolerance)) continue;
    if (++wrong > kShown) continue;
    absl::StrAppendFormat(&shown, "\n  [%d] is %.17g, not %.17g", i, ours[i],
                          theirs[i]);
  }
  if (wrong == 0) return absl::OkStatus();
  return absl::DataLossError(absl::StrFormat("%d of %d %s outputs differ:%s",
                                             wrong, theirs.size(),
                                             NameOf(trial.element), shown));
}

absl::Status Check(Device& device, const Trial& trial) {
  WEFT_ASSIGN_OR_RETURN(const Bytes got, RunTrial(device, trial));
  return Compare(trial, got, trial.expected);
}

std::vector<DType> Fp8Types(const Architecture& architecture) {
  if (!architecture.warp_matrix.fp8_is_fnuz) {
    return {DType::kE4m3, DType::kE5m2};
  }
  return {DType::kE4m3Fnuz, DType::kE5m2Fnuz};
}

Bytes Encode(DType dtype, const std::vector<double>& values) {
  Bytes bytes(values.size() * BytesOf(dtype));
  for (size_t i = 0; i < values.size(); ++i) {
    WriteElement(dtype, &bytes[i * BytesOf(dtype)], values[i]);
  }
  return bytes;
}

std::vector<double> Decode(DType dtype, const Bytes& bytes) {
  const int count = static_cast<int>(bytes.size()) / BytesOf(dtype);
  return Tabulate(count, [&](size_t i) {
    return ReadElement(dtype, &bytes[i * BytesOf(dtype)]);
  });
}

Bytes RandomBytes(int count, int seed) {
  std::mt19937 random(seed);
  Bytes bytes(count);
  std::ranges::generate(bytes, [&] { return static_cast<uint8_t>(random()); });
  return bytes;
}

Bytes Join(const std::vector<Bytes>& parts) {
  Bytes whole;
  for (const Bytes& part : parts) {
    whole.append_range(part);
  }
  return whole;
}

void CopyBytes(Bytes& to, int to_offset, const Bytes& from, int from_offset,
               int count) {
  for (int i = 0; i < count; ++i) {
    to.at(to_offset + i) = from.at(from_offset + i);
  }
}

}  // namespace weft::probes
