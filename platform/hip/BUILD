# The host API of the build's GPU vendor. Without one, these targets are empty.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

# The chosen vendor's runtime library.
alias(
    name = "toolkit",
    actual = select({
        "//platform:gpu_cuda": "@weft_cuda//:runtime",
        "//platform:gpu_rocm": "@weft_rocm//:runtime",
        "//platform:gpu_none": "//platform:language",
    }),
)

weft_library(
    name = "hip",
    hdrs = [
        "hip.h",
        "hip_on_cuda.h",
    ],
    deps = [":toolkit"],
)

weft_library(
    name = "vendor",
    srcs = select({
        "//platform:gpu_cuda": ["cuda_vendor.cc"],
        "//platform:gpu_rocm": ["rocm_vendor.cc"],
        "//platform:gpu_none": [],
    }),
    hdrs = ["vendor.h"],
    visibility = ["//runtime:__pkg__"],
    deps = [
        ":hip",
        "//platform:kernel",
        "//platform:tensor_map",
    ],
)
