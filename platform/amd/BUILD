# AMD's instructions, one thin wrapper each. Only clang for HIP compiles them.

load("//third_party:cc.bzl", "weft_library")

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
    name = "waves",
    hdrs = [
        "arithmetic.h",
        "matrix.h",
        "registers.h",
        "threads.h",
        "waves.h",
    ],
    deps = [
        ":fragments",
        "//platform:conversions",
        "//platform:global_range",
        "//platform:shared_memory",
    ],
)

weft_library(
    name = "target",
    hdrs = [
        "cdna.h",
        "rdna.h",
        "target.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":waves",
        "//platform:kernel",
        "@weft_rocm//:headers",
    ],
)
