# Each wrapped instruction in a tiny kernel: a GPU is held to the simulator, and
# the simulator to the manuals and to the vendors' tables.

load("//platform:architectures.bzl", "ALL", "AMD", "NVIDIA")
load("//third_party:cc.bzl", "weft_library", "weft_test")
load("//third_party:kernel.bzl", "weft_kernel")

KERNELS = {
    "amd_kernels": AMD,
    "ampere_kernels": NVIDIA,
    "common_kernels": ALL,
    "hopper_kernels": ["sm90"],
    "mma_kernels": ALL,
    "wgmma_kernels": ["sm90"],
}

weft_library(
    name = "probe_kernel",
    hdrs = [
        "probe_kernel.h",
        "probe_source.h",
    ],
    deps = [
        "//platform:global_range",
        "//platform:kernel",
        "//platform:shared_memory",
        "//platform:tensor_map",
    ],
)

[
    weft_kernel(
        name = name,
        src = name + ".cc",
        architectures = architectures,
        deps = [":probe_kernel"],
    )
    for name, architectures in KERNELS.items()
]

weft_library(
    name = "trials",
    srcs = [
        "matrix_trials.cc",
        "trial.cc",
    ],
    hdrs = [
        "matrix_trials.h",
        "probe.h",
        "swizzle.h",
        "trial.h",
    ],
    deps = [
        ":probe_kernel",
        "//platform:convert",
        "//platform/nvidia:fragments",
        "//runtime:device",
        "@abseil-cpp//absl/strings",
    ],
)

weft_test(
    name = "probes_test",
    srcs = ["probes_test.cc"] + glob(["*_probes.cc"]),
    visibility = ["//bench:__subpackages__"],
    deps = [
        ":trials",
        "//runtime",
        "//runtime:simulator",
    ] + [name + suffix for name in KERNELS for suffix in [
        "",
        "_sim",
    ]],
)

weft_library(
    name = "layout_tables",
    testonly = True,
    hdrs = ["layout_tables.h"],
    deps = [
        ":trials",
        "//runtime:simulator",
        "@googletest//:gtest",
    ],
)

weft_test(
    name = "layout_tables_test",
    srcs = [
        "warp_tables_test.cc",
        "wgmma_tables_test.cc",
    ],
    deps = [":layout_tables"] + [name + "_sim" for name in KERNELS],
)
