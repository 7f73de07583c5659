// Adds kernels to the catalogue. Only the `src` of a weft_kernel includes this.

#ifndef WEFT_MATMUL_KERNELS_CATALOGUE_H_
#define WEFT_MATMUL_KERNELS_CATALOGUE_H_

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/kernel.h"
#include "weft/matmul/global/rules.h"
#include "weft/matmul/global/spec.h"
#include "weft/matmul/global/validate.h"
#include "weft/matmul/kernels/entry.h"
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

// The same for each way in which the two operands can lie in memory. GCC
// keeps an instantiation local to its file only if a type argument is, and
// without `First` the linker would merge two files' different `Choices`.
template <class T, template <Major, Major> class Choices, class Arch = Target,
          class First = Choices<Major::kK, Major::kK>>
struct CataloguedInEveryLayout {
  Catalogued<T, First, Arch> k_k;
  Catalogued<T, Choices<Major::kK, Major::kMn>, Arch> k_n;
  Catalogued<T, Choices<Major::kMn, Major::kK>, Arch> m_k;
  Catalogued<T, Choices<Major::kMn, Major::kMn>, Arch> m_n;
};

// The same for Choices<kFirst> up to Choices<kLast>, which name their `Input`.
template <template <int> class Choices, int kFirst, int kLast,
          class Arch = Target>
struct CataloguedList {
  Catalogued<typename Choices<kFirst>::Input, Choices<kFirst>, Arch> first;
  CataloguedList<Choices, kFirst + 1, kLast, Arch> rest;
};

template <template <int> class Choices, int kLast, class Arch>
struct CataloguedList<Choices, kLast, kLast, Arch> {};

}  // namespace weft

#endif  // WEFT_MATMUL_KERNELS_CATALOGUE_H_
