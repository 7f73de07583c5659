# The public API.

load("//third_party:cc.bzl", "weft_library")

weft_library(
    name = "matmul",
    hdrs = ["matmul.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":problem",
        "//runtime",
    ],
)

weft_library(
    name = "activation",
    hdrs = ["activation.h"],
    visibility = ["//visibility:public"],
)

weft_library(
    name = "problem",
    hdrs = [
        "problem.h",
        "view.h",
    ],
    visibility = ["//:__subpackages__"],
    deps = [
        ":activation",
        "//platform:numeric",
        "//runtime:handles",
        "@abseil-cpp//absl/types:span",
    ],
)
