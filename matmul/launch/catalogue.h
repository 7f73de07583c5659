// The matmul kernels of one device, each with what the planner asks of it.

#ifndef WEFT_MATMUL_LAUNCH_CATALOGUE_H_
#define WEFT_MATMUL_LAUNCH_CATALOGUE_H_

#include <array>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "weft/matmul/global/spec.h"
#include "weft/matmul/global/view.h"
#include "weft/matmul/launch/cost_model.h"
#include "weft/matmul/launch/product.h"
#include "weft/runtime/device.h"

namespace weft::launch {

// What a kernel needs of lhs or rhs, and its tensor map if it takes one.
struct InputNeeds {
  Major major = Major::kK;
  int alignment = 0;  // With 0, any strides will do.
  int64_t stride_limit_bytes = kMaxDenseStrideBytes;  // Between its lines.
  bool mapped = false;
  Coord box;
  int swizzle_bytes = 0;
};

struct Candidate {
  Candidate(const Spec& its_spec, const LoadedKernel& its_kernel);

  const Spec* spec;
  LoadedKernel kernel;
  bool takes_maps;                   // Its parameters are MappedArguments.
  std::array<InputNeeds, 2> inputs;  // By Role.
  KernelModel model;
};

// Made once for each device, by Device::Derived.
class Catalogue {
 public:
  explicit Catalogue(const Device& device);

  // In order of name.
  const std::vector<Candidate>& Taking(DType input) const {
    return by_input_[static_cast<int>(input)];
  }
  std::vector<std::string> Names() const;
  absl::StatusOr<const Candidate*> Find(std::string_view name) const;

 private:
  const Device* device_;
  std::array<std::vector<Candidate>, std::size(kDTypeNames)> by_input_;
};

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_CATALOGUE_H_
