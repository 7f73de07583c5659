// The calls that cuBLASLt and hipBLASLt share. The library is loaded at run
// time, so that a program starts without it.

#ifndef WEFT_BENCH_PEER_LT_API_H_
#define WEFT_BENCH_PEER_LT_API_H_

#include <dlfcn.h>

#include <string>
#include <type_traits>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "weft/bench/peer/vendor.h"

namespace weft::bench::lt {

// Each pointer has the type that the vendor's header declares.
#define WEFT_LT_CALL(member, name)                     \
  std::add_pointer_t<decltype(WEFT_LT(name))> member = \
      Require<decltype(WEFT_LT(name))>(#name)

struct Api {
  // The library is never unloaded: it may hold state in the driver.
  static absl::StatusOr<Api> Load() {
    void* const library = dlopen(FileName().c_str(), RTLD_NOW);
    if (library == nullptr) return absl::UnavailableError(dlerror());
    Api api = {.library = library};
    if (api.missing.empty()) return api;
    return absl::UnavailableError(
        absl::StrCat(FileName(), " lacks", api.missing));
  }

  template <class Function>
  Function* Find(const char* name) const {
    return reinterpret_cast<Function*>(
        dlsym(library, absl::StrCat(kSymbolPrefix, name).c_str()));
  }

  template <class Function>
  Function* Require(const char* name) {
    auto* const function = Find<Function>(name);
    if (function == nullptr) absl::StrAppend(&missing, " ", name);
    return function;
  }

  void* library = nullptr;
  std::string missing;
  WEFT_LT_CALL(create, Create);
  WEFT_LT_CALL(destroy, Destroy);
  WEFT_LT_CALL(get_version, GetVersion);
  WEFT_LT_CALL(create_layout, MatrixLayoutCreate);
  WEFT_LT_CALL(set_layout, MatrixLayoutSetAttribute);
  WEFT_LT_CALL(destroy_layout, MatrixLayoutDestroy);
  WEFT_LT_CALL(create_operation, MatmulDescCreate);
  WEFT_LT_CALL(set_operation, MatmulDescSetAttribute);
  WEFT_LT_CALL(destroy_operation, MatmulDescDestroy);
  WEFT_LT_CALL(create_preference, MatmulPreferenceCreate);
  WEFT_LT_CALL(set_preference, MatmulPreferenceSetAttribute);
  WEFT_LT_CALL(destroy_preference, MatmulPreferenceDestroy);
  WEFT_LT_CALL(suggest, MatmulAlgoGetHeuristic);
  WEFT_LT_CALL(matmul, Matmul);
};

#undef WEFT_LT_CALL

}  // namespace weft::bench::lt

#endif  // WEFT_BENCH_PEER_LT_API_H_
