// What to compute, and how it may be run.

#ifndef WEFT_MATMUL_PROBLEM_H_
#define WEFT_MATMUL_PROBLEM_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include "absl/types/span.h"
#include "weft/matmul/global/activation.h"
#include "weft/matmul/view.h"
#include "weft/platform/numeric.h"
#include "weft/runtime/handles.h"

namespace weft {

// A number, or a pointer to one in device memory that is read when the kernel
// runs.
struct Scalar {
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Scalar(Number number) : value(static_cast<double>(number)) {}
  Scalar(const float* pointer) : on_device(true), data(pointer) {}
  Scalar(const double* pointer)
      : on_device(true), dtype(DType::kF64), data(pointer) {}

  bool Is(double number) const { return !on_device && value == number; }

  double value = 0;
  bool on_device = false;
  DType dtype = DType::kF32;  // Of what `data` points to.
  const void* data = nullptr;
};

// Multiplies each block of an 8-bit input by an f32 in device memory.
struct Scale {
  // As an extent of a block: the whole of that axis.
  static constexpr int64_t kAll = INT64_MAX;
  struct Block {
    int64_t rows = 0;
    int64_t cols = 0;
  };

  // One for each block, a partial one at an edge too. Its batch axes broadcast.
  View values;
  // Of the input as the caller sees it: along k 128 or all, and along m or n 1,
  // 128 or all. It is never inferred.
  Block block;
};

// How the 2n columns of a gated product pair up.
enum class Gate : uint8_t {
  kNone,
  kStacked,      // Column j gates column n + j.
  kInterleaved,  // Column 2j gates column 2j + 1.
};

// Cuts one axis of a product into ranges, which are read from device memory
// when the kernel runs. Each is clamped to the axis, and to start no earlier
// than the one before it ends.
struct Groups {
  enum class Along : uint8_t {
    kRows,   // lhs is [m, k], rhs [groups, k, n] and out [m, n].
    kDepth,  // lhs is [m, k], rhs [k, n] and out [groups, m, n].
  };

  int64_t count() const {
    return offsets.shape[0] - (offsets.shape.rank() == 1 ? 1 : 0);
  }

  // i32: [groups + 1] boundaries, or [groups, 2] beginnings and ends.
  View offsets;
  Along along = Along::kRows;
};

// Where a problem's operands are. `alpha` and `beta` are for those scalars that
// the problem keeps in device memory.
struct Pointers {
  const void* lhs = nullptr;
  const void* rhs = nullptr;
  void* out = nullptr;
  const void* acc = nullptr;
  const void* bias = nullptr;
  const void* alpha = nullptr;
  const void* beta = nullptr;
  const void* lhs_scale = nullptr;
  const void* rhs_scale = nullptr;
  const void* offsets = nullptr;
};

// out = activation(alpha * lhs * rhs + beta * acc + bias)
//
// The batch axes of lhs and rhs, and all the axes of acc and bias, broadcast to
// those of out as in NumPy. With a gate, rhs, acc and bias have 2n columns, and
// out = activation(one column of a pair) * the other.
struct Problem {
  // Such a problem launches nothing.
  bool is_empty() const {
    return out.empty() || (groups && groups->count() == 0);
  }
  // An operand that is never read may be null.
  bool reads_inputs() const { return !alpha.Is(0) && !lhs.empty(); }
  bool reads_acc() const { return acc.has_value() && !beta.Is(0); }

  Pointers pointers() const {
    return {lhs.data,
            rhs.data,
            out.mutable_data(),
            acc ? acc->data : nullptr,
            bias ? bias->data : nullptr,
            alpha.data,
            beta.data,
            lhs_scale ? lhs_scale->values.data : nullptr,
            rhs_scale ? rhs_scale->values.data : nullptr,
            groups ? groups->offsets.data : nullptr};
  }

  View lhs;  // [..., m, k]
  View rhs;  // [..., k, n]
  MutableView out;
  std::optional<View> acc;
  std::optional<View> bias;
  Scalar alpha = 1;
  Scalar beta = 1;
  Activation activation = Activation::kNone;
  std::optional<Scale> lhs_scale;
  std::optional<Scale> rhs_scale;
  Gate gate = Gate::kNone;
  std::optional<Groups> groups;
};

// Device memory that a call may overwrite, whatever it holds.
struct Workspace {
  Workspace() = default;
  Workspace(void* start, int64_t size) : data(start), bytes(size) {}
  Workspace(const Buffer& buffer) : Workspace(buffer.data(), buffer.bytes()) {}
  template <class T>
  Workspace(absl::Span<T> span)
      : Workspace(span.data(), static_cast<int64_t>(span.size() * sizeof(T))) {}

  void* data = nullptr;
  int64_t bytes = 0;
};

enum class Precision : uint8_t {
  kFull,
  kTf32,  // f32 inputs may be shortened to 10 fraction bits.
  // f32 inputs may be split into three bf16 terms each, in the workspace. It is
  // as accurate as kFull.
  kFastF32,
};

// How a kernel is put to work. The planner decides whatever is left open.
struct Tactic {
  friend bool operator==(const Tactic&, const Tactic&) = default;

  static constexpr int kMaxClusterParts = 8;
  static constexpr int kMaxWorkspaceParts = 4096;

  // Whether lhs and rhs change places, so that out is written across its grain.
  std::optional<bool> swapped;
  // k is cut into the product of these two. A cluster adds up 1, 2, 4 or 8
  // parts, and a second kernel adds up those in the workspace. 0 is open.
  int cluster_parts = 0;
  int workspace_parts = 0;
};

class Tuning;

struct Options {
  Stream stream;
  Workspace workspace;
  Precision precision = Precision::kFull;
  // Leaves the rest of the chip to other work. 0 means no limit.
  int max_multiprocessors = 0;
  // The bits of an output row do not depend on how many rows there are.
  bool batch_invariant = false;
  // Forces one of KernelNames(device), which may decline with a reason.
  std::string_view kernel;
  // Where the device can, the kernel sets itself up while the stream's previous
  // one is ending. It still reads and writes nothing until that one is done.
  bool dependent_launch = false;
  // Forces a split or an orientation, for tests and tuning.
  Tactic tactic;
  // Timed winners, which take the cost model's place where they fit the call.
  const Tuning* tuning = nullptr;
  // Asks the driver whether the device can reach each pointer, which takes
  // time.
  bool check_pointers = false;
};

}  // namespace weft

#endif  // WEFT_MATMUL_PROBLEM_H_
