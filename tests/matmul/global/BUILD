load("//third_party:cc.bzl", "weft_library", "weft_test")
load("//third_party:kernel.bzl", "weft_kernel")
load(":compile_failure.bzl", "compile_failure_test")

package(default_testonly = True)

weft_test(
    name = "indexing_test",
    deps = [
        "//matmul/global:block_order",
        "//matmul/global:chiplet_order",
        "//matmul/global:view",
    ],
)

weft_test(
    name = "loading_test",
    deps = [
        "//matmul/global:interleaver",
        "//matmul/global:split_job",
        "//matmul/global:window",
    ],
)

weft_library(
    name = "cover",
    hdrs = ["cover.h"],
    deps = ["//matmul/global:spec"],
)

weft_test(
    name = "blueprint_test",
    deps = [
        ":cover",
        "//matmul/global:name",
        "//matmul/global:validate",
        "//matmul/kernels:ranged_blueprints",
        "//matmul/kernels:streaming_blueprints",
        "//matmul/kernels:warpgroup_blueprints",
    ],
)

weft_kernel(
    name = "cover_kernels",
    testonly = True,
    src = "cover_kernels.cc",
    architectures = [
        "sm80",
        "sm90",
    ],
    tags = ["manual"],
    variants = {str(share): [
        "WEFT_SHARES=4",
        "WEFT_SHARE=%d" % share,
    ] for share in range(4)},
    deps = [
        ":cover",
        "//matmul/kernels:catalogue",
    ],
)

weft_kernel(
    name = "odd_kernels",
    testonly = True,
    src = "odd_kernels.cc",
    architectures = ["sm90"],
    deps = [
        "//matmul/kernels:catalogue",
        "//matmul/kernels:warpgroup_blueprints",
    ],
)

weft_kernel(
    name = "odd_ranged_kernels",
    testonly = True,
    src = "odd_ranged_kernels.cc",
    architectures = ["gfx942"],
    deps = ["//matmul/kernels:catalogue"],
)

# The common suite, over kernels that are not in the catalogue. Only a full build
# compiles the cover for GPUs as well.
weft_test(
    name = "combinations_test",
    size = "large",
    timeout = "long",
    srcs = [],
    shard_count = 2,
    deps = [
        ":cover_kernels_sim",
        ":odd_kernels",
        ":odd_kernels_sim",
        ":odd_ranged_kernels_sim",
        "//matmul/kernels:strategies",
        "//matmul/kernels:strategies_sim",
        "//tests/support:kernel_suite",
    ] + select({
        "//platform:full_build": [":cover_kernels"],
        "//conditions:default": [],
    }),
)

INVALID_KERNEL_DEPS = [
    "//matmul/kernels:catalogue",
    "//matmul/kernels:warpgroup_blueprints",
]

# Unchanged, the source compiles.
weft_kernel(
    name = "valid_kernel",
    testonly = True,
    src = "invalid_kernel.cc",
    architectures = ["sm90"],
    deps = INVALID_KERNEL_DEPS,
)

[
    compile_failure_test(
        name = name + "_is_refused_test",
        size = "small",
        src = "invalid_kernel.cc",
        defines = [
            "WEFT_SIMULATE_NVIDIA",
            "WEFT_TARGET=" + target,
            "WEFT_CHANGE=" + change,
        ],
        message = message,
        deps = INVALID_KERNEL_DEPS + ["//platform/sim:nvidia_target"],
    )
    for name, target, change, message in [
        ("missing_instruction", "Sm80", "stages=3", "the device has no warpgroup matrix instruction"),
        ("too_many_stages", "Sm90", "stages=5", "the device has too little shared memory"),
        ("no_partitions", "Sm90", "partitions.m=0", "must be positive"),
        ("mixed_copies", "Sm90", "lhs.copy=Copy::kAsync", "tensor maps serve both or neither"),
    ]
]
