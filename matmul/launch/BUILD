# From a caller's problem to its launches: check, normalise, choose, bind.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = [
    "//matmul:__pkg__",
    "//matmul/quantize:__pkg__",
    "//tests/matmul/launch:__pkg__",
])

# Every call weighs about a hundred ways, in float arithmetic.
SEARCH_COPTS = [
    "-O3",
    "-fno-math-errno",
    "-fno-trapping-math",
]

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
        ":feature_checks",
        ":packed_view",
        ":product",
        ":view_checks",
        "//matmul/global:arguments",
        "//runtime:rules",
        "//runtime:status",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "region",
    srcs = ["region.cc"],
    hdrs = ["region.h"],
    deps = [":view_checks"],
)

weft_library(
    name = "footprint",
    srcs = ["footprint.cc"],
    hdrs = ["footprint.h"],
    deps = [
        ":packed_view",
        ":region",
        "//runtime:device",
        "//runtime:status",
    ],
)

weft_library(
    name = "product",
    srcs = ["product.cc"],
    hdrs = ["product.h"],
    deps = [
        "//matmul:problem",
        "//matmul/global:arguments",
        "//matmul/global:blueprint",
    ],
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
    name = "workspace",
    srcs = ["workspace.cc"],
    hdrs = ["workspace.h"],
    deps = [
        ":access",
        "//matmul/tile:promoted_tile",
    ],
)

weft_library(
    name = "chip",
    srcs = ["chip.cc"],
    hdrs = ["chip.h"],
    deps = [
        "//platform:rates",
        "//runtime:rules",
    ],
)

weft_library(
    name = "cost_model",
    srcs = ["cost_model.cc"],
    hdrs = ["cost_model.h"],
    copts = SEARCH_COPTS,
    deps = [
        ":chip",
        ":step_cost",
        "//matmul/global:block_order",
        "//matmul/global:spec",
    ],
)

weft_library(
    name = "catalogue",
    srcs = ["catalogue.cc"],
    hdrs = ["catalogue.h"],
    deps = [
        ":access",
        ":cost_model",
        ":product",
        "//matmul/kernels:entry",
        "//runtime:device",
    ],
)

weft_library(
    name = "request",
    srcs = ["request.cc"],
    hdrs = ["request.h"],
    deps = [
        ":access",
        ":cost_model",
        ":overlap",
    ],
)

weft_library(
    name = "objection",
    srcs = ["objection.cc"],
    hdrs = ["objection.h"],
    deps = [
        ":catalogue",
        ":request",
    ],
)

weft_library(
    name = "search",
    srcs = ["search.cc"],
    hdrs = ["search.h"],
    copts = SEARCH_COPTS,
    deps = [
        ":objection",
        ":workspace",
        "@abseil-cpp//absl/container:inlined_vector",
    ],
)

weft_library(
    name = "tuning_key",
    srcs = ["tuning_key.cc"],
    hdrs = ["tuning_key.h"],
    deps = [":request"],
)

weft_library(
    name = "planner",
    srcs = ["planner.cc"],
    hdrs = ["planner.h"],
    deps = [
        ":explain",
        ":search",
        ":tuning_key",
        "//matmul:tuning",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "binding",
    srcs = ["binding.cc"],
    hdrs = ["binding.h"],
    deps = [
        ":overlap",
        ":workspace",
        "//matmul/global:pass_arguments",
        "//matmul/global:spec",
        "//runtime:device",
    ],
)

weft_library(
    name = "sequence",
    srcs = ["sequence.cc"],
    hdrs = ["sequence.h"],
    deps = [
        ":binding",
        ":search",
    ],
)

weft_library(
    name = "stand_in",
    srcs = ["stand_in.cc"],
    hdrs = ["stand_in.h"],
    deps = [
        ":footprint",
        "//platform:convert",
        "//runtime:device",
    ],
)

weft_library(
    name = "step_cost",
    srcs = ["step_cost.cc"],
    hdrs = ["step_cost.h"],
    deps = [
        ":chip",
        "//matmul/global:spec",
    ],
)

weft_library(
    name = "view_checks",
    srcs = ["view_checks.cc"],
    hdrs = ["view_checks.h"],
    deps = [
        ":overlap",
        "//matmul/global:blueprint",
        "//runtime:status",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "feature_checks",
    srcs = ["feature_checks.cc"],
    hdrs = ["feature_checks.h"],
    deps = [":view_checks"],
)

weft_library(
    name = "replace_file",
    srcs = ["replace_file.cc"],
    hdrs = ["replace_file.h"],
    deps = [
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "explain",
    srcs = ["explain.cc"],
    hdrs = ["explain.h"],
    deps = [
        ":search",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "packed_view",
    srcs = ["packed_view.cc"],
    hdrs = ["packed_view.h"],
    deps = [":view_checks"],
)
