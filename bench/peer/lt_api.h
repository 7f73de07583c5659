// The calls that cuBLASLt and hipBLASLt share. The library is loaded at run
// time, so that a program starts without it.

#ifndef WEFT_BENCH_PEER_LT_API_H_
#define WEFT_BENCH_PEER_LT_API_H_

#include <dlfcn.h>

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "weft/bench/peer/vendor.h"

namespace weft::bench::lt {

// Each pointer has the type that the vendor's header declares.
#define WEFT_LT_FIND(name) Require<decltype(WEFT_LT(name))>(#name)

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
  decltype(&WEFT_LT(Create)) create = WEFT_LT_FIND(Create);
  decltype(&WEFT_LT(Destroy)) destroy = WEFT_LT_FIND(Destroy);
  decltype(&WEFT_LT(GetVersion)) get_version = WEFT_LT_FIND(GetVersion);
  decltype(&WEFT_LT(MatrixLayoutCreate)) create_layout =
      WEFT_LT_FIND(MatrixLayoutCreate);
  decltype(&WEFT_LT(MatrixLayoutSetAttribute)) set_layout =
      WEFT_LT_FIND(MatrixLayoutSetAttribute);
  decltype(&WEFT_LT(MatrixLayoutDestroy)) destroy_layout =
      WEFT_LT_FIND(MatrixLayoutDestroy);
  decltype(&WEFT_LT(MatmulDescCreate)) create_operation =
      WEFT_LT_FIND(MatmulDescCreate);
  decltype(&WEFT_LT(MatmulDescSetAttribute)) set_operation =
      WEFT_LT_FIND(MatmulDescSetAttribute);
  decltype(&WEFT_LT(MatmulDescDestroy)) destroy_operation =
      WEFT_LT_FIND(MatmulDescDestroy);
  decltype(&WEFT_LT(MatmulPreferenceCreate)) create_preference =
      WEFT_LT_FIND(MatmulPreferenceCreate);
  decltype(&WEFT_LT(MatmulPreferenceSetAttribute)) set_preference =
      WEFT_LT_FIND(MatmulPreferenceSetAttribute);
  decltype(&WEFT_LT(MatmulPreferenceDestroy)) destroy_preference =
      WEFT_LT_FIND(MatmulPreferenceDestroy);
  decltype(&WEFT_LT(MatmulAlgoGetHeuristic)) suggest =
      WEFT_LT_FIND(MatmulAlgoGetHeuristic);
  decltype(&WEFT_LT(Matmul)) matmul = WEFT_LT_FIND(Matmul);
};

#undef WEFT_LT_FIND

}  // namespace weft::bench::lt

#endif  // WEFT_BENCH_PEER_LT_API_H_
