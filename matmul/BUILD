# The public API.

load("//third_party:cc.bzl", "weft_library")

# For GPUs, with the whole catalogue.
weft_library(
    name = "matmul",
    visibility = ["//visibility:public"],
    deps = [
        ":core",
        "//matmul/kernels",
        "//runtime",
    ],
)

# For running without a GPU: the whole catalogue, simulated.
weft_library(
    name = "simulator",
    visibility = ["//visibility:public"],
    deps = [
        ":core",
        "//matmul/kernels:kernels_sim",
        "//runtime:simulator",
    ],
)

# The API alone. It plans over whichever kernels the program links.
weft_library(
    name = "core",
    srcs = ["matmul.cc"],
    hdrs = ["matmul.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":problem",
        "//matmul/launch:checks",
        "//matmul/launch:explain",
        "//matmul/launch:footprint",
        "//matmul/launch:planner",
        "//matmul/launch:sequence",
        "//runtime:device",
    ],
)

# Imports, packs and stores quantized weights. It links no kernel.
weft_library(
    name = "weights",
    hdrs = ["weights.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//matmul/weights:import",
        "//matmul/weights:pack",
        "//matmul/weights:packed",
        "//matmul/weights:quantized",
    ],
)

# Quantizes activations. Its kernels come with :matmul or :simulator.
weft_library(
    name = "quantize",
    srcs = ["quantize.cc"],
    hdrs = ["quantize.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":problem",
        "//matmul/quantize:tiling",
        "//runtime:device",
    ],
)

# Times plans, to fill a Tuning.
weft_library(
    name = "tune",
    srcs = ["tune.cc"],
    hdrs = ["tune.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":core",
        ":tuning",
        "//matmul/launch:stand_in",
    ],
)

weft_library(
    name = "tuning",
    srcs = ["tuning.cc"],
    hdrs = ["tuning.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":problem",
        "//matmul/launch:checks",
        "//matmul/launch:replace_file",
        "//matmul/launch:tuning_key",
        "//runtime:device",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "problem",
    hdrs = [
        "problem.h",
        "view.h",
    ],
    visibility = ["//:__subpackages__"],
    deps = [
        "//matmul/global:activation",
        "//matmul/global:packing",
        "//platform:numeric",
        "//runtime:handles",
        "@abseil-cpp//absl/types:span",
    ],
)
