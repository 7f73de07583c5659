#include "weft/tests/machine_code/rules.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_format.h"
#include "weft/tests/machine_code/amd_rules.h"
#include "weft/tests/machine_code/budget.h"
#include "weft/tests/machine_code/decoding_rules.h"
#include "weft/tests/machine_code/loops.h"
#include "weft/tests/machine_code/opcodes.h"

namespace weft::machine_code {
namespace {

using absl::StrFormat;

// Scalars parked in vector lanes cost something only where they move often.
void KeepsScalarsAtHand(const Subject& subject, Findings& findings) {
  if (subject.function.parked_scalars > 0 &&
      Total(subject.loop, Named("v_readlane")) > 0) {
    findings.push_back("spill: the loop reads scalars back from vector lanes");
  }
}

// What the multiplies and the threads' own copies need is checked by amount.
void HasExpectedInstructions(const Subject& subject, Findings& findings) {
  if (!subject.is_nvidia) return;
  const Spec& spec = subject.spec;
  const auto expect = [&](bool wanted, const Code& code, const char* stem,
                          const char* text = "") {
    if (wanted && Total(code, Named(stem, text)) == 0) {
      findings.push_back(StrFormat("missing instruction: %s %s", stem, text));
    }
  };
  const Code& all = subject.function.code;
  const Blueprint& blueprint = spec.blueprint;
  expect(spec.Uses(Copy::kTensorMap), all, "UTMALDG");
  expect(blueprint.cluster.Count() > 1, all, "UTMALDG", ".MULTICAST");
  expect(spec.Uses(Copy::kBulk), all, "UBLKCP");
  expect(blueprint.writer == Writer::kTensorMap, all, "UTMASTG");
  expect(blueprint.writer == Writer::kTensorMap, all, "STSM");
  expect(blueprint.writer == Writer::kVector, all, "STG", ".128");
  expect(blueprint.tile == TileKind::kWarpMatrix && spec.ElementBytes() == 2,
         subject.loop, "LDSM");
}

// Growing waits for registers that the block was launched with, so a split that
// asks for more hangs, and ptxas says nothing.
void SplitsRegistersItHas(const Subject& subject, Findings& findings) {
  const Function& function = subject.function;
  int producer = function.registers;
  int consumer = function.registers;
  for (const Instruction& instruction : function.code) {
    const int registers = instruction.Immediate().value_or(0);
    if (instruction.Is("USETMAXREG.DEALLOC")) producer = registers;
    if (instruction.Is("USETMAXREG.TRY_ALLOC")) consumer = registers;
  }
  const int wanted =
      producer * subject.spec.ProducerThreads() +
      consumer * (subject.spec.Threads() - subject.spec.ProducerThreads());
  const int owned = RoundUp(function.registers, 8) * subject.spec.Threads();
  if (wanted > owned) {
    findings.push_back(StrFormat(
        "register split: it takes %d, and the block has %d", wanted, owned));
  }
}

// Narrower accesses may serve an edge, but full-width ones must suffice for a
// whole stage.
void CopiesAtFullWidth(const Subject& subject, Findings& findings) {
  const Spec& spec = subject.spec;
  for (const Side side : {Side::kLhs, Side::kRhs}) {
    const Copy copy = spec.OperandOf(side).copy;
    if (copy != Copy::kRegisters && copy != Copy::kAsync) continue;
    const int width = AccessBytes(spec, side);
    const auto wide_bytes = [&](const Instruction& instruction) {
      const int bytes =
          (copy == Copy::kAsync ? AsyncCopyBytes : LoadBytes)(instruction);
      return bytes >= width ? bytes : 0;
    };
    int wanted = 0;
    for (const Side other : {Side::kLhs, Side::kRhs}) {
      if (spec.OperandOf(other).copy == copy &&
          AccessBytes(spec, other) >= width) {
        wanted += BytesOfStep(spec, other);
      }
    }
    const int moved =
        spec.IsSpecialized()
            ? Total(BusiestLoop(subject.function.code, wide_bytes), wide_bytes)
            : Total(subject.loop, wide_bytes) / subject.steps;
    if (moved >= wanted) continue;
    findings.push_back(StrFormat(
        "narrow copy: accesses of %d bytes move %d of a thread's %d a step",
        width, moved, wanted));
    return;
  }
}

void KeepsWorkInFlight(const Subject& subject, Findings& findings) {
  const Blueprint& blueprint = subject.spec.blueprint;
  const auto expect_pending = [&](const char* wait, const char* counter) {
    const Measure is_wait = Named(wait, counter);
    const auto drains = [&](const Instruction& instruction) {
      return is_wait(instruction) != 0 && instruction.Immediate() == 0;
    };
    if (Total(subject.loop, is_wait) == 0) {
      findings.push_back(StrFormat("missing instruction: %s", wait));
    } else if (Total(subject.loop, drains) > 0) {
      findings.push_back(StrFormat("drained pipeline: %s waits for all", wait));
    }
  };
  const bool overlaps =
      blueprint.tile == TileKind::kWarpgroupMatrix
          ? !subject.spec.Promotes() &&
                (subject.spec.IsSpecialized() || blueprint.stages > 2)
          : subject.spec.IsWarpgroup() && subject.spec.Decodes();
  if (overlaps) {
    expect_pending("WARPGROUP.DEPBAR", "gsb0");
  }
  // With two stages, the one being waited for is the only one in flight.
  if (subject.is_nvidia && blueprint.pipeline == Pipeline::kMultiStage &&
      subject.spec.Uses(Copy::kAsync) && blueprint.stages > 2) {
    expect_pending("DEPBAR", "SB0");
  }
}

// A descriptor that is not kept in uniform registers stalls each wgmma. With a
// scale for each column, the loads of those hold it up for longer.
void KeepsDescriptorsUniform(const Subject& subject, Findings& findings) {
  const int moves = Total(subject.loop, Named("R2UR"));
  if (subject.spec.IsWarpgroup() && subject.spec.IsSpecialized() && moves > 0 &&
      subject.spec.blueprint.promotion != Promotion::kByColumn) {
    findings.push_back(
        StrFormat("uniform registers: the loop has %d R2UR", moves));
  }
}

void StaysWithinBudget(const Subject& subject, Findings& findings) {
  // Its length says nothing of its loop's.
  if (subject.spec.Uses(Copy::kLoop)) return;
  const int budget = InstructionBudget(subject.spec);
  if (subject.length > budget * subject.steps) {
    findings.push_back(
        StrFormat("instruction budget: %d for %d k steps, over %d a step",
                  subject.length, subject.steps, budget));
  }
}

// Loads through registers hide their latency only behind other work, and a
// compiler is free to gather them at either end of the loop.
void InterleavesLoads(const Subject& subject, Findings& findings) {
  const Spec& spec = subject.spec;
  if (spec.blueprint.tile != TileKind::kWarpMatrix ||
      spec.blueprint.pipeline != Pipeline::kMultiStage ||
      spec.blueprint.placement != Placement::kSpread ||
      !spec.Uses(Copy::kRegisters)) {
    return;
  }
  const Measure multiplies = MultiplyAdds(spec);
  const int all = Total(subject.loop, multiplies);
  int done = 0;
  int loads = 0;
  int between = 0;
  for (const Instruction& instruction : subject.loop) {
    done += multiplies(instruction);
    if (LoadBytes(instruction) == 0) continue;
    ++loads;
    if (done > 0 && done < all) ++between;
  }
  if (2 * between < loads) {
    findings.push_back(
        StrFormat("bunched loads: %d of %d lie between matrix instructions",
                  between, loads));
  }
}

// Multiplies and full-width copies: what an ordinary step does all of.
Measure StepWork(const Spec& spec) {
  const int width =
      Min(AccessBytes(spec, Side::kLhs), AccessBytes(spec, Side::kRhs));
  return
      [width, multiplies = MultiplyAdds(spec)](const Instruction& instruction) {
        return multiplies(instruction) > 0 || LoadBytes(instruction) >= width ||
               AsyncCopyBytes(instruction) >= width;
      };
}

}  // namespace

Subject::Subject(const Function& compiled, const Spec& declared)
    : function(compiled),
      spec(declared),
      is_nvidia(declared.architecture.vendor == Vendor::kNvidia),
      loop(BusiestLoop(compiled.code, MultiplyAdds(declared))),
      steps(Total(loop, MultiplyAdds(declared)) / MultiplyAddsOfStep(declared)),
      length(SteadyLength(loop, StepWork(declared))) {}

Findings ReviewResources(const Function& function) {
  Findings findings;
  if (function.spills > 0) {
    findings.push_back(
        StrFormat("spill: the compiler reports %d", function.spills));
  }
  const int accesses = Total(function.code, UsesLocalMemory);
  if (function.local_bytes > 0 || accesses > 0) {
    findings.push_back(StrFormat("local memory: %d bytes and %d accesses",
                                 function.local_bytes, accesses));
  }
  for (const std::string& message : function.messages) {
    findings.push_back("assembler message: " + message);
  }
  return findings;
}

Findings Review(const Subject& subject) {
  Findings findings = ReviewResources(subject.function);
  if (subject.steps == 0) {
    findings.push_back(StrFormat(
        "missing instruction: no loop has a step's %d %s of the blueprint's "
        "shape and type",
        MultiplyAddsOfStep(subject.spec) /
            MultiplyAddsOfInstruction(subject.spec),
        subject.spec.Instruction()));
    return findings;
  }
  for (const auto rule :
       {KeepsScalarsAtHand, HasExpectedInstructions, SplitsRegistersItHas,
        CopiesAtFullWidth, KeepsWorkInFlight, KeepsDescriptorsUniform,
        StaysWithinBudget, InterleavesLoads}) {
    rule(subject, findings);
  }
  ReviewAmdLoop(subject, findings);
  ReviewDecoding(subject, findings);
  return findings;
}

}  // namespace weft::machine_code
