// Turns the parts of a product into the parts of kernels' arguments. What takes
// no address fills in fresh arguments, once for a plan.

#ifndef WEFT_MATMUL_LAUNCH_BINDING_H_
#define WEFT_MATMUL_LAUNCH_BINDING_H_

#include "absl/status/status.h"
#include "weft/matmul/global/arguments.h"
#include "weft/matmul/global/pass_arguments.h"
#include "weft/matmul/global/spec.h"
#include "weft/matmul/launch/product.h"
#include "weft/matmul/launch/workspace.h"
#include "weft/matmul/problem.h"
#include "weft/runtime/device.h"

namespace weft::launch {

constexpr Side SideOf(Role input) {
  return input == kLhs ? Side::kLhs : Side::kRhs;
}

void BindInputView(const Product& product, Role input, const Spec& kernel,
                   PointerView& view);
// Of an input that has scales.
void BindScale(const Product& product, Role input, ScaleView& view);
GroupArguments BindGroups(const Groups& groups, const Product& product,
                          const Blueprint& blueprint);
void BindEpilogue(const Problem& problem, const Product& product,
                  Major out_major, EpilogueArguments& epilogue);
RepackArguments RepackOf(Product product, Role input, const Repacked& copy);
// The workspace as the product writes it, and as the reduction reads it.
void BindSums(const Product& product, int parts, PointerView& sums,
              ReduceArguments& reduce);

// These two encode a tensor map if the kernel takes one and the operand moved.
absl::Status BindInput(Device& device, const Spec& kernel, Side side,
                       const void* address, MappedArguments& arguments);
// Follows the binding of acc.
absl::Status BindOut(Device& device, const Product& product, const Spec& kernel,
                     void* address, MappedArguments& arguments);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_BINDING_H_
