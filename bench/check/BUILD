# The data that products run on, and the check of their results.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = ["//bench:users"])

weft_library(
    name = "parallel",
    hdrs = ["parallel.h"],
    linkopts = ["-pthread"],
    visibility = ["//visibility:private"],
)

weft_library(
    name = "inputs",
    srcs = ["inputs.cc"],
    hdrs = ["inputs.h"],
    deps = [
        ":parallel",
        "//bench/input:product",
        "//platform:convert",
    ],
)

weft_library(
    name = "reference",
    srcs = ["reference.cc"],
    hdrs = ["reference.h"],
    deps = [
        ":inputs",
        ":parallel",
        "//platform:convert",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

weft_library(
    name = "workload",
    srcs = ["workload.cc"],
    hdrs = ["workload.h"],
    deps = [
        ":inputs",
        ":reference",
        "//bench/timing:protocol",
        "//matmul:core",
        "//runtime:status",
    ],
)
