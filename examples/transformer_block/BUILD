# One transformer block through the public API, checked against plain loops.

load("@rules_cc//cc:defs.bzl", "cc_test")
load("//third_party:cc.bzl", "WARNINGS", "weft_library")

weft_library(
    name = "tensors",
    hdrs = ["tensors.h"],
    deps = ["//platform:numeric"],
)

weft_library(
    name = "block",
    srcs = ["block.cc"],
    hdrs = ["block.h"],
    deps = [
        ":tensors",
        "//matmul:core",
        "//platform:convert",
        "//runtime:status",
    ],
)

weft_library(
    name = "reference",
    srcs = ["reference.cc"],
    hdrs = ["reference.h"],
    deps = [
        ":tensors",
        "//platform:convert",
    ],
)

cc_test(
    name = "transformer_block",
    size = "small",
    srcs = ["main.cc"],
    copts = WARNINGS,
    deps = [
        ":block",
        ":reference",
        "//matmul",
        "//matmul:simulator",
        "//platform:convert",
        "//runtime:status",
    ],
)
