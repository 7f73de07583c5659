// The matmul kernels of one device, each with what the planner asks of it.

#ifndef WEFT_MATMUL_LAUNCH_CATALOGUE_H_
#define WEFT_MATMUL_LAUNCH_CATALOGUE_H_

#include <array>
#include <cstdint>
#include <deque>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "weft/matmul/global/spec.h"
#include "weft/matmul/global/view.h"
#include "weft/matmul/launch/access.h"
#include "weft/matmul/launch/chip.h"
#include "weft/matmul/launch/cost_model.h"
#include "weft/matmul/launch/product.h"
#include "weft/runtime/device.h"

namespace weft::launch {

// What a kernel needs of lhs or rhs.
struct InputNeeds {
  friend bool operator==(const InputNeeds&, const InputNeeds&) = default;

  Form form = Form::kPlain;
  Major major = Major::kK;
  bool mapped = false;
  bool pairs = false;  // Whether it can take rows from two halves in turn.
  int alignment = 0;   // With 0, any strides will do.
  int64_t stride_limit_bytes = kMaxDenseStrideBytes;  // Between its lines.
};

struct Candidate {
  const char* name() const { return kernels[0].name(); }
  bool Splits(int cluster_shift) const {
    return kernels[cluster_shift].kernel != nullptr;
  }

  const Spec* spec;
  std::array<int, 2> needs_index;  // In its Shelf, by Role.
  bool takes_maps;                 // It loads or stores through tensor maps.
  KernelModel model;
  std::array<InputNeeds, 2> inputs;
  // By cluster shift; empty where it cannot split k in such clusters.
  std::array<LoadedKernel, kClusterShifts> kernels;
};

// The kernels for one input type and one format of weights.
struct Shelf {
  // The fastest at their peak come first, and equals in order of name.
  std::vector<Candidate> candidates;
  // Few of their needs differ, so a call checks its inputs against these.
  std::vector<InputNeeds> needs;
};

// Empty in a program that does not link them, and so uses no workspace.
struct Passes {
  // The one that makes an input of `product` take this form.
  const LoadedKernel& Copying(const Product& product, Form form) const {
    if (form == Form::kTerms) return split;
    return product.packing.is_reordered ? reorder : repack;
  }
  const LoadedKernel& Reducing(const Product& product) const {
    return reduce[static_cast<int>(SumTypeOf(product))];
  }

  LoadedKernel repack;
  LoadedKernel reorder;
  LoadedKernel split;
  std::array<LoadedKernel, std::size(kDTypeNames)> reduce;
};

// Made when a device is opened, and kept by Device::Derived.
class Catalogue {
 public:
  explicit Catalogue(Device& device);
  Catalogue(const Catalogue&) = delete;
  Catalogue& operator=(const Catalogue&) = delete;

  const absl::Status& status() const { return status_; }
  const Device& device() const { return *device_; }
  const Chip& chip() const { return chip_; }
  const Passes& passes() const { return passes_; }
  const Shelf& For(const Product& product) const {
    return shelves_[ShelfOf(product.dtypes[kLhs], product.packing.format)];
  }
  absl::StatusOr<const Candidate*> Find(std::string_view name) const;

 private:
  static constexpr int kTypes = std::size(kDTypeNames);
  static constexpr int kFormats = static_cast<int>(WeightFormat::kMxfp4) + 1;
  static int ShelfOf(DType input, WeightFormat weights) {
    return static_cast<int>(weights) * kTypes + static_cast<int>(input);
  }

  void Add(Device& device, const Spec& spec, const LoadedKernel& kernel);

  const Device* device_;
  Chip chip_;
  absl::Status status_;
  std::deque<Kernel> clustered_;  // Kernels again, with larger clusters.
  std::array<Shelf, size_t{kFormats} * kTypes> shelves_;
  Passes passes_;
};

// In order.
std::vector<std::string> MatmulKernelNames(const Device& device);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_CATALOGUE_H_
