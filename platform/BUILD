# The only layer that knows a vendor. This package is the part that they share.

load("//third_party:cc.bzl", "weft_library")
load(":settings.bzl", "build_settings")

package(default_visibility = ["//visibility:public"])

build_settings(name = "gpu")

weft_library(
    name = "language",
    hdrs = ["language.h"],
)

weft_library(
    name = "numeric",
    hdrs = ["numeric.h"],
    deps = [":language"],
)

weft_library(
    name = "convert",
    hdrs = ["convert.h"],
    deps = [":numeric"],
)

weft_library(
    name = "architecture",
    hdrs = ["architecture.h"],
    deps = [":numeric"],
)

weft_library(
    name = "shared_memory",
    hdrs = ["shared_memory.h"],
    deps = [":language"],
)

weft_library(
    name = "global_range",
    hdrs = ["global_range.h"],
)

weft_library(
    name = "conversions",
    hdrs = ["conversions.h"],
    deps = [":language"],
)

weft_library(
    name = "tensor_map",
    hdrs = ["tensor_map.h"],
    deps = [":language"],
)

weft_library(
    name = "registry",
    hdrs = ["registry.h"],
)

weft_library(
    name = "kernel",
    hdrs = ["kernel.h"],
    deps = [
        ":architecture",
        ":registry",
    ],
)

# weft_kernel adds the back end that this header includes.
weft_library(
    name = "target",
    hdrs = ["target.h"],
    deps = [":kernel"],
)

weft_library(
    name = "capabilities",
    hdrs = ["capabilities.h"],
    deps = [":shared_memory"],
)

weft_library(
    name = "rates",
    hdrs = ["rates.h"],
    deps = [":architecture"],
)
