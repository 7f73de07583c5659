# The catalogue: the kernels that the planner chooses from. Each family is a
# target, with `_sim` for the simulator, and `kernels` is all of them.

load("//platform:architectures.bzl", "NVIDIA")
load("//third_party:cc.bzl", "weft_library")
load("//third_party:kernel.bzl", "weft_kernel")
load(":families.bzl", "HALF", "family_group", "inputs")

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

family_group(
    name = "kernels",
    families = [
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
