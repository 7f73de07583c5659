load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//third_party:cc.bzl", "weft_library")

# Where the manual's samples may come from. A test, or .ci/consumers, builds each
# of these.
SOURCES = [
    "inference_snippets.cc",
    "snippets.cc",
    "tuning_snippet.cc",
    "weights_snippet.cc",
    "//tests/matmul/quantize:sample.cc",
    "//:tests/consumer/MODULE.bazel",
    "//:tests/consumer/WORKSPACE",
    "//examples:quickstart.cc",
    "//examples/c:multiply.c",
    "//examples/c:quantized.c",
    "//examples/gather_max:BUILD",
    "//examples/gather_max:gather_max.cc",
    "//examples/gather_max:gather_max_test.cc",
]

sh_test(
    name = "samples_test",
    size = "small",
    srcs = ["samples_test.sh"],
    args = ["$(rootpaths %s)" % label for label in SOURCES + ["//:manual"]],
    data = SOURCES + [
        ":snippets",
        "//:manual",
    ],
)

weft_library(
    name = "snippets",
    testonly = True,
    srcs = [
        "inference_snippets.cc",
        "snippets.cc",
        "tuning_snippet.cc",
        "weights_snippet.cc",
    ],
    deps = [
        "//matmul:core",
        "//matmul:tune",
        "//matmul:weights",
        "//runtime:simulator",
        "@googletest//:gtest",
    ],
)
