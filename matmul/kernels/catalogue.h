// Adds kernels to the catalogue. Only the `src` of a weft_kernel includes this.

#ifndef WEFT_MATMUL_KERNELS_CATALOGUE_H_
#define WEFT_MATMUL_KERNELS_CATALOGUE_H_

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/kernel.h"
#include "weft/matmul/global/rules.h"
#include "weft/matmul/global/spec.h"
#include "weft/matmul/global/validate.h"
#include "weft/matmul/kernels/entry.h"
#include "weft/matmul/kernels/family.h"
#include "weft/platform/registry.h"
#include "weft/platform/target.h"

namespace weft {

template <class Arch, class T, class Choices>
inline constexpr Spec kSpecOf = {Arch::kFacts, kInputTypeOf<T>,
                                 Choices::kBlueprint};

// A namespace-scope object of this type compiles `Choices::kBlueprint` for
// inputs of T, and offers the kernel to the planner.
template <class T, class Choices, class Arch = Target,
          Rule kBroken = Validate(kSpecOf<Arch, T, Choices>)>
struct Catalogued {
  static_assert(Enforce<kBroken>());
};

template <class T, class Choices, class Arch>
struct Catalogued<T, Choices, Arch, Rule::kNone> {
  Export<MatmulKernel<Arch, T, Choices>> exported;
  Registered<CatalogueEntry> entry{
      {kSpecOf<Arch, T, Choices>, &exported.kernel.value()}};
};

template <class T, class Recipe, class Arch>
inline constexpr Family kFamilyOf = Recipe::For(Arch::kFacts, kInputTypeOf<T>);

template <class T, class Recipe, class Arch, int kIndex>
struct Member {
  static constexpr Blueprint kBlueprint =
      kFamilyOf<T, Recipe, Arch>.members[kIndex];
};

// The same for each blueprint of `Recipe::For(architecture, input type)`.
template <class T, class Recipe, class Arch = Target,
          int kCount = kFamilyOf<T, Recipe, Arch>.size>
struct CataloguedFamily {
  CataloguedFamily<T, Recipe, Arch, kCount - 1> others;
  Catalogued<T, Member<T, Recipe, Arch, kCount - 1>, Arch> last;
};

template <class T, class Recipe, class Arch>
struct CataloguedFamily<T, Recipe, Arch, 0> {};

}  // namespace weft

#endif  // WEFT_MATMUL_KERNELS_CATALOGUE_H_
