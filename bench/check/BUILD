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
    name = "hash",
    hdrs = ["hash.h"],
    visibility = ["//visibility:private"],
)

weft_library(
    name = "weight_pool",
    srcs = ["weight_pool.cc"],
    hdrs = ["weight_pool.h"],
    deps = [
        ":hash",
        ":parallel",
        "//bench/input:product",
        "//matmul:weights",
    ],
)

weft_library(
    name = "tolerance",
    srcs = ["tolerance.cc"],
    hdrs = ["tolerance.h"],
    deps = ["//bench/input:product"],
)

weft_library(
    name = "problem_of",
    srcs = ["problem_of.cc"],
    hdrs = ["problem_of.h"],
    deps = [
        "//bench/input:product",
        "//bench/input:scale_layout",
        "//matmul:weights",
    ],
)

weft_library(
    name = "inputs",
    srcs = ["inputs.cc"],
    hdrs = ["inputs.h"],
    deps = [
        ":hash",
        ":parallel",
        ":weight_pool",
        "//bench/input:product",
        "//bench/input:scale_layout",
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
        ":tolerance",
        "//bench/input:routing",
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
        ":parallel",
        ":problem_of",
        ":reference",
        "//bench/input:routing",
        "//bench/timing:protocol",
        "//matmul:core",
        "//matmul:weights",
        "//runtime:status",
    ],
)
