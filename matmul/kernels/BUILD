# The catalogue: the kernels that the planner chooses from. Each family is a
# target, with `_sim` for the simulator, and `kernels` is all of them.

load("//platform:architectures.bzl", "WITH_ASYNC_VECTOR_COPIES", "WITH_FAST_HALF_MATRICES", "WITH_RANGE_LOADS", "WITH_RANGE_LOADS_AND_WIDE_MATRICES")
load("//third_party:cc.bzl", "weft_library")
load("//third_party:kernel.bzl", "weft_kernel")
load(":families.bzl", "EVERY_TYPE", "HALF", "family", "family_group")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "entry",
    hdrs = ["entry.h"],
    deps = [
        "//matmul/global:spec",
        "//platform:kernel",
    ],
)

weft_library(
    name = "family",
    hdrs = ["family.h"],
    deps = ["//matmul/global:blueprint"],
)

weft_library(
    name = "catalogue",
    hdrs = ["catalogue.h"],
    deps = [
        ":entry",
        ":family",
        "//matmul/global:kernel",
        "//matmul/global:validate",
        "//platform:target",
    ],
)

[
    weft_library(
        name = name + "_blueprints",
        hdrs = [name + ".h"],
        deps = ["//matmul/global:shared_plan"],
    )
    for name in [
        "along_depth",
        "ranged",
        "streaming",
        "warpgroup",
    ]
]

weft_kernel(
    name = "portable",
    src = "portable.cc",
    deps = [":catalogue"],
)

weft_kernel(
    name = "passes",
    src = "passes.cc",
    deps = [
        "//matmul/global:reduce_pass",
        "//matmul/global:repack_passes",
    ],
)

weft_kernel(
    name = "quantize",
    src = "quantize.cc",
    deps = ["//matmul/quantize:kernel"],
)

family(
    name = "warpgroup",
    architectures = ["sm90"],
    blueprints = ["warpgroup"],
    types = HALF,
)

family(
    name = "streaming",
    architectures = WITH_ASYNC_VECTOR_COPIES,
    blueprints = ["streaming"],
    types = EVERY_TYPE,
)

family(
    name = "ranged",
    architectures = WITH_RANGE_LOADS,
    blueprints = ["ranged"],
    types = HALF + ["int8_t"],
)

family(
    name = "ranged_wide",
    src = "ranged.cc",
    architectures = WITH_RANGE_LOADS_AND_WIDE_MATRICES,
    blueprints = ["ranged"],
    types = [
        "float",
        "double",
    ],
)

family(
    name = "ranged_shortened",
    src = "ranged.cc",
    architectures = ["gfx942"],
    blueprints = ["ranged"],
    types = ["Tf32"],
)

family(
    name = "skinny",
    blueprints = [
        "ranged",
        "streaming",
        "warpgroup",
    ],
    types = HALF + ["float"],
)

family(
    name = "shifted",
    types = HALF,
)

family(
    name = "tiny",
    architectures = ["sm90"],
    blueprints = ["streaming"],
    types = HALF,
)

family(
    name = "weight_only",
    blueprints = [
        "along_depth",
        "warpgroup",
    ],
    types = HALF,
)

family(
    name = "eight_bit",
    blueprints = [
        "along_depth",
        "warpgroup",
    ],
    types = [
        "E4m3",
        "E5m2",
        "E4m3Fnuz",
        "E5m2Fnuz",
        "int8_t",
    ],
)

family(
    name = "fast_f32",
    architectures = WITH_FAST_HALF_MATRICES,
    blueprints = [
        "along_depth",
        "warpgroup",
    ],
    types = ["Bf16"],
)

family_group(
    name = "kernels",
    families = [
        ":eight_bit",
        ":fast_f32",
        ":weight_only",
        ":passes",
        ":portable",
        ":quantize",
        ":ranged",
        ":ranged_shortened",
        ":ranged_wide",
        ":shifted",
        ":skinny",
        ":streaming",
        ":tiny",
        ":warpgroup",
    ],
)

# Not in the catalogue: only tests and //bench:race link these.
family(
    name = "strategies",
    architectures = [
        "sm80",
        "sm90",
    ],
    blueprints = [
        "streaming",
        "warpgroup",
    ],
    types = ["Bf16"],
)
