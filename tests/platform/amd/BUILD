# AMD's simulated instructions. The kernels are tiny and never meet a GPU, so
# every build has them for all five targets.

load("//platform:architectures.bzl", "AMD")
load("//third_party:cc.bzl", "weft_library", "weft_test")

weft_library(
    name = "mistake",
    hdrs = ["mistake.h"],
)

[
    weft_library(
        name = "kernels_" + architecture,
        srcs = ["kernels.cc"],
        local_defines = [
            "WEFT_SIMULATE_AMD",
            "WEFT_TARGET=" + architecture.capitalize(),
        ],
        deps = [
            ":mistake",
            "//platform:target",
            "//platform/sim:amd_target",
        ],
        alwayslink = True,
    )
    for architecture in AMD
]

weft_test(
    name = "simulator_test",
    deps = [
        ":mistake",
        "//runtime:simulator",
        "//runtime:status",
    ] + [":kernels_" + architecture for architecture in AMD],
)
