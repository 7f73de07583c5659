# From a caller's problem to one kernel's launch: check, normalise, choose, bind.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = [
    "//matmul:__pkg__",
    "//tests/matmul/launch:__pkg__",
])

weft_library(
    name = "overlap",
    srcs = ["overlap.cc"],
    hdrs = ["overlap.h"],
    deps = ["//matmul:problem"],
)

weft_library(
    name = "checks",
    srcs = ["checks.cc"],
    hdrs = ["checks.h"],
    deps = [
        ":overlap",
        "//matmul/global:arguments",
        "//runtime:status",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "footprint",
    srcs = ["footprint.cc"],
    hdrs = ["footprint.h"],
    deps = [
        ":checks",
        ":overlap",
        "//runtime:status",
    ],
)

weft_library(
    name = "product",
    srcs = ["product.cc"],
    hdrs = ["product.h"],
    deps = ["//matmul:problem"],
)

weft_library(
    name = "access",
    srcs = ["access.cc"],
    hdrs = ["access.h"],
    deps = [
        ":product",
        "//matmul/global:view",
        "//matmul/tile:major",
        "//runtime:rules",
    ],
)

weft_library(
    name = "cost_model",
    srcs = ["cost_model.cc"],
    hdrs = ["cost_model.h"],
    deps = [
        ":access",
        "//matmul/global:block_order",
        "//matmul/global:spec",
        "//runtime:device",
    ],
)

weft_library(
    name = "catalogue",
    srcs = ["catalogue.cc"],
    hdrs = ["catalogue.h"],
    deps = [
        ":cost_model",
        "//matmul/global:arguments",
        "//matmul/kernels:entry",
    ],
)

weft_library(
    name = "request",
    srcs = ["request.cc"],
    hdrs = ["request.h"],
    deps = [
        ":access",
        ":catalogue",
        ":overlap",
    ],
)

weft_library(
    name = "planner",
    srcs = ["planner.cc"],
    hdrs = ["planner.h"],
    deps = [
        ":request",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "binding",
    srcs = ["binding.cc"],
    hdrs = ["binding.h"],
    deps = [
        ":planner",
        "//matmul/global:arguments",
    ],
)
