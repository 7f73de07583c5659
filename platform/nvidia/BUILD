# NVIDIA's instructions, one thin wrapper each. Only nvcc compiles them.

load("@bazel_skylib//rules:write_file.bzl", "write_file")
load("//third_party:cc.bzl", "weft_library")
load(":wgmma_widths.bzl", "WGMMA_WIDTHS")

weft_library(
    name = "fragments",
    hdrs = ["fragments.h"],
    visibility = [
        "//platform/sim:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = ["//platform:architecture"],
)

weft_library(
    name = "sm80",
    hdrs = [
        "arithmetic.h",
        "mma.h",
        "sm80.h",
        "threads.h",
    ],
    deps = [
        ":fragments",
        "//platform:conversions",
        "//platform:shared_memory",
    ],
)

write_file(
    name = "wgmma_widths",
    out = "wgmma_widths.h",
    content = WGMMA_WIDTHS,
)

weft_library(
    name = "sm90",
    hdrs = [
        "bulk_copy.h",
        "cluster.h",
        "sm90.h",
        "wgmma.h",
        "wgmma_widths.h",
    ],
    deps = [
        ":sm80",
        "//platform:tensor_map",
    ],
)

weft_library(
    name = "target",
    hdrs = ["target.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":sm80",
        ":sm90",
        "//platform:kernel",
    ],
)
