# What the tests of matmul kernels share.

load("//third_party:cc.bzl", "weft_library")

package(
    default_testonly = True,
    default_visibility = ["//:__subpackages__"],
)

weft_library(
    name = "case",
    srcs = ["case.cc"],
    hdrs = ["case.h"],
    deps = [
        "//matmul:problem",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "guarded_tensor",
    srcs = ["guarded_tensor.cc"],
    hdrs = ["guarded_tensor.h"],
    deps = [
        ":case",
        "//platform:convert",
        "//runtime:simulator",
    ],
)

weft_library(
    name = "reference",
    srcs = ["reference.cc"],
    hdrs = ["reference.h"],
    deps = [":guarded_tensor"],
)

weft_library(
    name = "trial",
    srcs = ["trial.cc"],
    hdrs = ["trial.h"],
    deps = [
        ":drawn_weights",
        ":reference",
        "//matmul:core",
    ],
)

weft_library(
    name = "status_matchers",
    hdrs = ["status_matchers.h"],
    deps = [
        "//runtime:status",
        "@abseil-cpp//absl/status:statusor",
        "@googletest//:gtest",
    ],
)

weft_library(
    name = "recording_device",
    hdrs = ["recording_device.h"],
    deps = ["//runtime:device"],
)

weft_library(
    name = "devices",
    srcs = ["devices.cc"],
    hdrs = ["devices.h"],
    deps = [
        "//runtime",
        "//runtime:simulator",
        "@googletest//:gtest",
    ],
)

weft_library(
    name = "style",
    srcs = ["style.cc"],
    hdrs = ["style.h"],
    deps = [
        ":case",
        "//matmul/global:spec",
        "//matmul/kernels:entry",
    ],
)

weft_library(
    name = "known_faults",
    srcs = ["known_faults.cc"],
    hdrs = ["known_faults.h"],
    deps = [
        ":style",
        "//platform:architecture",
    ],
)

# A weft_test with no sources runs this on the kernels that it depends on.
weft_library(
    name = "kernel_suite",
    srcs = ["kernel_suite.cc"],
    deps = [
        ":devices",
        ":feature_cases",
        ":known_faults",
        ":status_matchers",
        ":trial",
        "//matmul/kernels:entry",
        "//matmul/kernels:passes",
        "//matmul/kernels:passes_sim",
    ],
    alwayslink = True,
)

weft_library(
    name = "drawn_weights",
    srcs = ["drawn_weights.cc"],
    hdrs = ["drawn_weights.h"],
    deps = [
        ":case",
        "//matmul:weights",
        "//runtime:status",
    ],
)

weft_library(
    name = "feature_cases",
    srcs = ["feature_cases.cc"],
    hdrs = ["feature_cases.h"],
    deps = [":style"],
)
