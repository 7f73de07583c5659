# What the tests of matmul kernels share.

load("//third_party:cc.bzl", "weft_library")

package(
    default_testonly = True,
    default_visibility = ["//:__subpackages__"],
)

weft_library(
    name = "case",
    srcs = ["case.cc"],
    hdrs = ["case.h"],
    deps = [
        "//matmul:problem",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "guarded_tensor",
    srcs = ["guarded_tensor.cc"],
    hdrs = ["guarded_tensor.h"],
    deps = [
        ":case",
        "//platform:convert",
        "//runtime:device",
    ],
)

weft_library(
    name = "reference",
    srcs = ["reference.cc"],
    hdrs = ["reference.h"],
    deps = [":guarded_tensor"],
)

weft_library(
    name = "trial",
    srcs = ["trial.cc"],
    hdrs = ["trial.h"],
    deps = [
        ":reference",
        "//matmul:core",
    ],
)
