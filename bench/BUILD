# The benchmarks. docs/benchmark.md is their manual.

load("//third_party:cc.bzl", "weft_binary", "weft_library")
load("//third_party:kernel.bzl", "weft_kernel")

package(default_visibility = [":users"])

package_group(
    name = "users",
    packages = [
        "//bench/...",
        "//tests/bench",
    ],
)

exports_files([
    "inference_shapes.csv",
    "shapes.csv",
])

weft_binary(
    name = "matmul",
    deps = [":main"],
)

# Also links the kernels that the planner would never choose.
weft_binary(
    name = "race",
    args = ["--race"],
    deps = [
        ":main",
        "//matmul/kernels:strategies",
        "//matmul/kernels:strategies_sim",
    ],
)

weft_binary(
    name = "host_cost",
    srcs = ["host_cost.cc"],
    deps = [
        ":empty_kernel",
        ":program",
        ":rig",
        "//bench/baseline:baselines",
        "//matmul",
        "//matmul:simulator",
        "@abseil-cpp//absl/flags:flag",
        "@google_benchmark//:benchmark",
    ],
)

weft_binary(
    name = "packing_cost",
    srcs = ["packing_cost.cc"],
    deps = [
        ":program",
        "//matmul:weights",
        "@google_benchmark//:benchmark",
    ],
)

# What goes into each folder of the bundle.
BUNDLE = {
    ".": [
        "inference_shapes.csv",
        "shapes.csv",
        "//bench/bundle:driver",
    ],
    "bin": [
        ":host_cost",
        ":matmul",
        ":race",
    ],
    "data/tests/matmul/weights/vectors": ["//tests/matmul/weights:vector_files"],
    "kernels": ["//tests/matmul/launch:kernel_test"],
    "probes": ["//tests/probes:probes_test"],
    "tests": [
        "//tests/matmul/launch:call_test",
        "//tests/matmul/launch:property_test",
        "//tests/matmul/quantize:quantize_test",
        "//tests/matmul/weights:product_test",
    ],
}

genrule(
    name = "bundle",
    testonly = True,
    srcs = [label for labels in BUNDLE.values() for label in labels],
    outs = ["weft-bundle.tar.xz"],
    cmd = "$(location //bench/bundle:pack.sh) $@ " + " ".join([
        "%s/ $(locations %s)" % (folder, label)
        for folder, labels in BUNDLE.items()
        for label in labels
    ]),
    tools = ["//bench/bundle:pack.sh"],
)

weft_library(
    name = "main",
    srcs = ["matmul.cc"],
    deps = [
        ":flags",
        ":program",
        ":session",
        ":tuner",
        "//bench/input:shapes_file",
        "//matmul",
        "//matmul:simulator",
    ],
    alwayslink = True,
)

weft_library(
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    # Where the bundle keeps Google Benchmark.
    linkopts = ["-Wl,-rpath,$$ORIGIN/../lib"],
    deps = [
        "//runtime:status",
        "@abseil-cpp//absl/flags:config",
        "@abseil-cpp//absl/flags:parse",
        "@abseil-cpp//absl/flags:usage",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@google_benchmark//:benchmark",
    ],
)

weft_library(
    name = "flags",
    srcs = ["flags.cc"],
    hdrs = ["flags.h"],
    deps = [
        ":ceilings_text",
        ":measure",
        "//bench/input:parse",
        "//bench/input:shapes_file",
        "@abseil-cpp//absl/flags:flag",
    ],
)

weft_library(
    name = "tuner",
    srcs = ["tuner.cc"],
    hdrs = ["tuner.h"],
    deps = [
        ":flags",
        "//bench/report:report_file",
        "//matmul:tune",
    ],
)

weft_library(
    name = "session",
    srcs = ["session.cc"],
    hdrs = ["session.h"],
    deps = [
        ":ceilings_text",
        ":flags",
        "//bench/report:report_file",
        "//bench/report:table",
        "@google_benchmark//:benchmark",
    ],
)

weft_library(
    name = "measure",
    srcs = ["measure.cc"],
    hdrs = ["measure.h"],
    deps = [
        ":ceilings",
        ":entrants",
        ":rig",
        ":trial",
        "//bench/report:row",
    ],
)

weft_library(
    name = "trial",
    srcs = ["trial.cc"],
    hdrs = ["trial.h"],
    deps = [
        ":entrants",
        ":rig",
        "//bench/baseline:baselines",
        "//bench/timing:contest",
    ],
)

weft_library(
    name = "entrants",
    srcs = ["entrants.cc"],
    hdrs = ["entrants.h"],
    deps = [
        ":rig",
        "//bench/check:problem_of",
        "//bench/report:row",
    ],
)

weft_library(
    name = "ceilings",
    srcs = ["ceilings.cc"],
    hdrs = ["ceilings.h"],
    deps = [
        ":rig",
        "//bench/baseline:baselines",
        "//bench/report:row",
        "//bench/timing:contest",
    ],
)

weft_library(
    name = "ceilings_text",
    srcs = ["ceilings_text.cc"],
    hdrs = ["ceilings_text.h"],
    deps = [
        ":ceilings",
        "//bench/input:variant",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "rig",
    srcs = ["rig.cc"],
    hdrs = ["rig.h"],
    deps = [
        "//bench/peer",
        "//bench/timing:stream_clock",
        "//runtime",
        "//runtime:simulator",
    ],
)

weft_kernel(
    name = "empty_kernel",
    src = "empty_kernel.cc",
    visibility = ["//visibility:private"],
)
