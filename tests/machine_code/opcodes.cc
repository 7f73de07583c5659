#include "weft/tests/machine_code/opcodes.h"

#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace weft::machine_code {
namespace {

int AccessBytes(const Instruction& access) {
  static constexpr std::pair<const char*, int> kWidths[] = {
      {".128", 16}, {"x4", 16}, {"b128", 16}, {"x3", 12},   {"b96", 12},
      {".64", 8},   {"x2", 8},  {"b64", 8},   {"byte", 1},  {"U8", 1},
      {"S8", 1},    {"u8", 1},  {"i8", 1},    {"short", 2}, {"16", 2}};
  for (const auto& [modifier, bytes] : kWidths) {
    if (absl::StrContains(access.opcode, modifier)) return bytes;
  }
  return 4;
}

bool IsAmdLoad(const Instruction& instruction) {
  return instruction.Is("global_load") || instruction.Is("buffer_load");
}

// Integer multiplies also serve addresses, so their count is an upper bound.
int ScalarMultiplyAdds(const Instruction& instruction, DType input) {
  const auto is = [&](auto... stems) { return (instruction.Is(stems) || ...); };
  if (input == DType::kF64) {
    return is("DFMA", "v_fma_f64", "v_fmac_f64") ? 1 : 0;
  }
  if (input == DType::kI8) {
    if (is("IDP.4A", "v_dot4", "v_dot4c")) return 4;
    return instruction.opcode == "IMAD" || is("v_mad", "v_mul") ? 1 : 0;
  }
  if (is("v_pk_fma_f32")) return 2;
  // RDNA writes two instructions that issue together as `first :: second`.
  const int second = instruction.Has(":: v_dual_fmac_f32") ? 1 : 0;
  return second + (is("FFMA", "v_fma_f32", "v_fmac_f32", "v_dual_fmac_f32",
                      "v_fma_mix_f32")
                       ? 1
                       : 0);
}

std::string SassTypes(DType input) {
  if (input == DType::kI8) return "S8.S8";
  if (input == DType::kBf16) return "F32.BF16";
  if (input == DType::kE4m3) return "F32.E4M3.E4M3";
  if (input == DType::kE5m2) return "F32.E5M2.E5M2";
  return input == DType::kF32 ? "F32.TF32" : "F32";
}

Shape InstructionShape(const Spec& spec) {
  if (spec.IsWarpgroup()) return spec.PlainTileShape();
  return spec.Widens() ? spec.architecture.warp_matrix.half
                       : spec.WarpMatrixShape();
}

bool IsMatrixInstruction(const Instruction& instruction, const Spec& spec) {
  const DType input =
      spec.Widens() ? WidenedTypeOf(spec.input.dtype) : spec.input.dtype;
  const Shape shape = InstructionShape(spec);
  const char unit = IsFp8(input) ? 'Q' : input == DType::kI8 ? 'I' : 'H';
  if (spec.IsWarpgroup()) {
    return instruction.opcode == absl::StrFormat("%cGMMA.64x%dx%d.%s", unit,
                                                 shape.n, shape.k,
                                                 SassTypes(input));
  }
  if (instruction.Is("DMMA")) return input == DType::kF64;
  if (instruction.Is(absl::StrFormat("%cMMA", unit))) {
    return instruction.opcode.substr(4) ==
           absl::StrCat(".", shape.m, shape.n, shape.k, ".", SassTypes(input));
  }
  return instruction.Is(absl::StrCat("v_", spec.Instruction())) &&
         instruction.Has(absl::StrCat(shape.m, "x", shape.n, "x", shape.k)) &&
         instruction.Has("bf16") == (input == DType::kBf16) &&
         (instruction.Has("fp8") || instruction.Has("bf8")) == IsFp8(input);
}

bool HasMatrixTile(const Spec& spec) {
  return spec.IsWarpgroup() || spec.blueprint.tile == TileKind::kWarpMatrix;
}

}  // namespace

Measure Named(const std::string& stem, const std::string& text) {
  return [=](const Instruction& instruction) {
    return instruction.Is(stem) && instruction.Has(text);
  };
}

int MultiplyAddsOfInstruction(const Spec& spec) {
  if (!HasMatrixTile(spec)) return 1;
  const Shape shape = InstructionShape(spec);
  return shape.m * shape.n * shape.k / spec.PartitionThreads();
}

Measure MultiplyAdds(const Spec& spec) {
  return [spec](const Instruction& instruction) {
    if (!HasMatrixTile(spec)) {
      return ScalarMultiplyAdds(instruction, spec.input.dtype);
    }
    return IsMatrixInstruction(instruction, spec)
               ? MultiplyAddsOfInstruction(spec)
               : 0;
  };
}

int LoadBytes(const Instruction& instruction) {
  const bool loads = instruction.Is("LDG") ||
                     (IsAmdLoad(instruction) && !instruction.Has("lds"));
  return loads ? AccessBytes(instruction) : 0;
}

int AsyncCopyBytes(const Instruction& instruction) {
  const bool copies = instruction.Is("LDGSTS") ||
                      (IsAmdLoad(instruction) && instruction.Has("lds"));
  return copies ? AccessBytes(instruction) : 0;
}

bool UsesLocalMemory(const Instruction& instruction) {
  return instruction.Is("LDL") || instruction.Is("STL") ||
         instruction.Is("scratch");
}

}  // namespace weft::machine_code
