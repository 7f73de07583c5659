// How an operand can be moved: by element, in vectors, or through a tensor map.

#ifndef WEFT_MATMUL_LAUNCH_ACCESS_H_
#define WEFT_MATMUL_LAUNCH_ACCESS_H_

#include <array>
#include <cstdint>

#include "weft/matmul/launch/product.h"
#include "weft/matmul/tile/major.h"

namespace weft::launch {

inline constexpr int kWidestAccessBytes = 16;

// A map's coordinates are 32-bit, and the last blocks lie past the edge.
inline constexpr int64_t kMaxMappedExtent = (int64_t{1} << 31) - (1 << 16);

// An operand's matrices as lines along its major axis. Where an extent is 1,
// its stride is chosen to suit the widest access. Out's lines are Major::kK's.
struct Lines {
  int64_t length = 0;
  int64_t count = 0;
  int64_t element_stride = 0;
  int64_t line_stride = 0;
};

Lines LinesOf(const Product& product, Role role, Major major);

// The largest power of two, up to kWidestAccessBytes, that divides it.
int AlignmentOf(const void* address);

// What an input holds, or what a kernel needs it to.
enum class Form : uint8_t {
  kPlain,
  kSlabs,      // Packed weights.
  kUnordered,  // Activations that are still to be put in the weights' order of
               // k.
  kTerms,      // An f32 input as the split pass leaves it.
};

struct Access {
  Form form = Form::kPlain;
  bool contiguous = false;  // The elements of a line are neighbours.
  // The widest that is always aligned; 0 unless lines are contiguous, and
  // their stride is positive and below kMaxDenseStrideBytes.
  int vector_bytes = 0;
  int64_t line_stride_bytes = 0;  // Set with that.
  bool mappable = false;
  int map_rank = 0;  // The axes that a map would need.
  // Whether its rows alternate between two halves, and how far apart those are.
  bool is_paired = false;
  int64_t half_bytes = 0;
};

Access AccessOf(const Product& product, Role role, Major major,
                const void* address);

// Narrows the access to an input's lines to what its gate and groups allow.
void AllowForHalvesAndGroups(const Product& product, Role input, Major major,
                             Access& access);

// Narrows `access` to what it would be if every batch axis of `view`, even one
// of extent 1, were long and could not be joined to another.
void AllowForAnyBatch(const View& view, Access& access);

// What it takes to finish the sums, for a packed writer that makes `lines`.
enum class Finish : uint8_t {
  kPlain,      // Scales, and one line of bias.
  kFused,      // An acc, an activation or a gate too: Spec::FusesPacked.
  kByElement,  // More than it can do.
};

Finish FinishOf(const Product& product, Major lines, Activation activation,
                const void* acc);

// EpilogueArguments::out_is_packable, for a writer with or without a map.
bool IsPackable(const Product& product, Major lines, const Access& out,
                bool mapped);

// All that the planner asks of a product's layout, worked out once.
struct Accesses {
  Accesses() = default;
  Accesses(const Product& product, const Addresses& addresses);

  const Access& Of(Role input, Major major) const {
    return inputs[input][static_cast<int>(major)];
  }

  std::array<std::array<Access, 2>, 2> inputs;
  Access out;
};

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_ACCESS_H_
