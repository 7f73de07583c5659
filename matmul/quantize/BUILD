# Quantizes activations: a call is checked as a job, cut into tiles, and run by
# one of two kernels.

load("//third_party:cc.bzl", "weft_library")

weft_library(
    name = "arguments",
    hdrs = ["arguments.h"],
    deps = ["//matmul/global:view"],
)

weft_library(
    name = "encoder",
    hdrs = ["encoder.h"],
    deps = ["//platform:numeric"],
)

weft_library(
    name = "pieces",
    hdrs = ["pieces.h"],
    deps = [":arguments"],
)

weft_library(
    name = "kernel",
    hdrs = ["kernel.h"],
    visibility = ["//matmul/kernels:__pkg__"],
    deps = [
        ":encoder",
        ":pieces",
        "//platform:capabilities",
        "//platform:kernel",
    ],
)

weft_library(
    name = "job",
    srcs = ["job.cc"],
    hdrs = ["job.h"],
    deps = [
        "//matmul/launch:region",
        "//matmul/launch:view_checks",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "tiling",
    srcs = ["tiling.cc"],
    hdrs = ["tiling.h"],
    visibility = ["//matmul:__pkg__"],
    deps = [
        ":arguments",
        ":job",
    ],
)
