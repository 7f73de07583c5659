# The catalogue: the kernels that the planner chooses from. Each family is a
# target, with `_sim` for the simulator, and `kernels` is all of them.

load("//platform:architectures.bzl", "AMD", "CDNA", "NVIDIA", "RDNA")
load("//third_party:cc.bzl", "weft_library")
load("//third_party:kernel.bzl", "weft_kernel")
load(":families.bzl", "HALF", "family_group", "inputs", "ranged")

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
    name = "catalogue",
    hdrs = ["catalogue.h"],
    deps = [
        ":entry",
        "//matmul/global:kernel",
        "//matmul/global:validate",
        "//platform:target",
    ],
)

weft_library(
    name = "streaming_blueprints",
    hdrs = ["streaming.h"],
    deps = ["//matmul/global:spec"],
)

weft_library(
    name = "warpgroup_blueprints",
    hdrs = ["warpgroup.h"],
    deps = ["//matmul/global:blueprint"],
)

# Not in the catalogue: only tests and //bench:race link these.
weft_kernel(
    name = "strategies",
    src = "strategies.cc",
    architectures = [
        "sm80",
        "sm90",
    ],
    deps = [
        ":catalogue",
        ":streaming_blueprints",
        ":warpgroup_blueprints",
    ],
)

weft_kernel(
    name = "portable",
    src = "portable.cc",
    deps = [":catalogue"],
)

weft_kernel(
    name = "warpgroup",
    src = "warpgroup.cc",
    architectures = ["sm90"],
    variants = inputs(HALF),
    deps = [
        ":catalogue",
        ":warpgroup_blueprints",
    ],
)

[
    weft_kernel(
        name = name,
        src = "streaming.cc",
        architectures = architectures,
        variants = inputs(
            types,
            WEFT_SIZE = size,
        ),
        deps = [
            ":catalogue",
            ":streaming_blueprints",
        ],
    )
    for name, size, types, architectures in [
        (
            "half_deep",
            "kDeep",
            HALF,
            ["sm80"],
        ),
        (
            "half_wide",
            "kWide",
            HALF,
            [
                "sm89",
                "sm120",
            ],
        ),
        (
            "half_square",
            "kSquare",
            HALF,
            [
                "sm80",
                "sm89",
                "sm120",
            ],
        ),
        (
            "tf32_i8",
            "kSquare",
            [
                "Tf32",
                "int8_t",
            ],
            NVIDIA,
        ),
        (
            "f32",
            "kScalar",
            ["float"],
            NVIDIA,
        ),
        (
            "f64",
            "kNarrow",
            ["double"],
            NVIDIA,
        ),
    ]
]

weft_library(
    name = "ranged_blueprints",
    hdrs = ["ranged.h"],
    deps = ["//matmul/global:spec"],
)

ranged(
    name = "ranged_half_large",
    architectures = CDNA,
    side = 256,
    types = HALF,
)

ranged(
    name = "ranged_half_medium",
    architectures = AMD,
    side = 128,
    types = HALF,
)

ranged(
    name = "ranged_half_weights",
    architectures = CDNA,
    layouts = 1,
    side = 64,
    types = HALF,
)

ranged(
    name = "ranged_half_small",
    architectures = RDNA,
    side = 64,
    types = HALF,
)

ranged(
    name = "ranged_i8_large",
    architectures = CDNA,
    layouts = 2,
    side = 256,
    types = ["int8_t"],
)

ranged(
    name = "ranged_i8_medium",
    architectures = RDNA,
    side = 128,
    types = ["int8_t"],
)

ranged(
    name = "ranged_wide",
    architectures = CDNA,
    side = 128,
    types = [
        "float",
        "double",
    ],
)

ranged(
    name = "ranged_tf32",
    architectures = ["gfx942"],
    layouts = 2,
    side = 128,
    types = ["Tf32"],
)

family_group(
    name = "ranged",
    families = [
        ":ranged_half_large",
        ":ranged_half_medium",
        ":ranged_half_weights",
        ":ranged_half_small",
        ":ranged_i8_large",
        ":ranged_i8_medium",
        ":ranged_wide",
        ":ranged_tf32",
    ],
)

family_group(
    name = "kernels",
    families = [
        ":ranged",
        ":f32",
        ":f64",
        ":half_deep",
        ":half_square",
        ":half_wide",
        ":portable",
        ":tf32_i8",
        ":warpgroup",
    ],
)
