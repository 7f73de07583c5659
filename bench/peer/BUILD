# The vendor's library. It is loaded at run time, and never linked.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = ["//bench:users"])

weft_library(
    name = "column_major",
    hdrs = ["column_major.h"],
    deps = ["//bench/input:product"],
)

weft_library(
    name = "lt",
    hdrs = [
        "cublas_grouped.h",
        "cublas_lt.h",
        "hipblas_lt.h",
        "lt_api.h",
        "lt_descriptors.h",
        "lt_peer.h",
        "vendor.h",
    ],
    defines = select({
        "//platform:gpu_cuda": ["WEFT_PEER_CUDA"],
        "//platform:gpu_rocm": ["WEFT_PEER_ROCM"],
        "//platform:gpu_none": [],
    }),
    linkopts = ["-ldl"],
    deps = [
        ":column_major",
        ":interface",
        "//platform:convert",
        "//platform/hip:toolkit",
        "//runtime:status",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "interface",
    hdrs = ["peer.h"],
    deps = [
        "//bench/input:product",
        "//matmul:core",
    ],
)

weft_library(
    name = "peer",
    srcs = ["peer.cc"],
    implementation_deps = [":lt"],
    deps = [":interface"],
)
