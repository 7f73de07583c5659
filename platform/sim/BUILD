# The simulator: GPU instructions, executed and checked on the CPU.

load("//third_party:cc.bzl", "weft_library")
load(":core.bzl", "simulator_library")

# What kernels include. Each header is light, and calls into the machine.

weft_library(
    name = "place",
    hdrs = [
        "banks.h",
        "place.h",
        "site.h",
    ],
)

simulator_library(
    name = "threads",
    srcs = ["threads.cc"],
    hdrs = ["threads.h"],
    implementation_deps = [":instruction"],
    deps = [
        ":place",
        "//platform:kernel",
        "//platform:shared_memory",
    ],
)

weft_library(
    name = "arithmetic",
    hdrs = ["arithmetic.h"],
    deps = ["//platform:convert"],
)

# The machine, which knows no vendor.

simulator_library(
    name = "instruction",
    srcs = ["instruction.cc"],
    hdrs = ["instruction.h"],
    deps = [
        ":machine",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

simulator_library(
    name = "matrix_unit",
    srcs = ["matrix_unit.cc"],
    hdrs = ["matrix_unit.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//platform:architecture",
        "//platform:convert",
    ],
)

simulator_library(
    name = "machine",
    srcs = [
        "diagnosis.cc",
        "machine.cc",
        "scheduler.cc",
    ],
    hdrs = [
        "cluster.h",
        "machine.h",
    ],
    visibility = ["//runtime:__pkg__"],
    deps = [
        ":fiber",
        ":global_shadow",
        ":shared_memory",
        ":traffic",
        "//platform:kernel",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

simulator_library(
    name = "fiber",
    srcs = ["fiber.cc"],
    hdrs = ["fiber.h"],
    deps = ["@boost.context"],
)

simulator_library(
    name = "traffic",
    srcs = [
        "lines.cc",
        "traffic.cc",
    ],
    hdrs = [
        "lines.h",
        "traffic.h",
    ],
    deps = [
        ":place",
        ":report",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

simulator_library(
    name = "shared_memory",
    srcs = ["shared_memory.cc"],
    hdrs = ["shared_memory.h"],
    deps = [
        ":access",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

simulator_library(
    name = "global_shadow",
    srcs = ["global_shadow.cc"],
    hdrs = [
        "access_lists.h",
        "global_shadow.h",
    ],
    deps = [
        ":access",
        ":allocations",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

simulator_library(
    name = "allocations",
    srcs = ["allocations.cc"],
    hdrs = ["allocations.h"],
    visibility = ["//runtime:__pkg__"],
    deps = [
        ":report",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

weft_library(
    name = "access",
    hdrs = [
        "access.h",
        "fault.h",
    ],
    visibility = ["//tests/platform/sim:__pkg__"],
    deps = [":clock"],
)

simulator_library(
    name = "clock",
    srcs = ["clock.cc"],
    hdrs = ["clock.h"],
)

weft_library(
    name = "report",
    hdrs = ["report.h"],
    visibility = ["//runtime:__pkg__"],
)

# NVIDIA's instructions.

weft_library(
    name = "nvidia_target",
    hdrs = ["nvidia_target.h"],
    visibility = ["//visibility:public"],
    deps = [":nvidia"],
)

simulator_library(
    name = "nvidia",
    srcs = [
        "nvidia_async_copy.cc",
        "nvidia_bulk_copy.cc",
        "nvidia_cluster.cc",
        "nvidia_sync.cc",
        "nvidia_warp.cc",
        "nvidia_warpgroup.cc",
        "nvidia_wgmma.cc",
    ],
    hdrs = [
        "nvidia_cluster.h",
        "nvidia_sm80.h",
        "nvidia_sm90.h",
        "nvidia_warpgroup.h",
        "nvidia_wgmma.h",
    ],
    implementation_deps = [
        ":instruction",
        ":matrix_unit",
        ":nvidia_barrier",
        ":nvidia_box",
        ":nvidia_layouts",
    ],
    visibility = ["//tests/platform/sim:__pkg__"],
    deps = [
        ":arithmetic",
        ":threads",
        "//platform:tensor_map",
        "//platform/nvidia:fragments",
    ],
)

simulator_library(
    name = "nvidia_barrier",
    srcs = ["nvidia_barrier.cc"],
    hdrs = ["nvidia_barrier.h"],
    deps = [":instruction"],
)

weft_library(
    name = "nvidia_box",
    hdrs = ["nvidia_box.h"],
    deps = [
        ":instruction",
        ":nvidia_layouts",
    ],
)

weft_library(
    name = "nvidia_layouts",
    hdrs = [
        "nvidia_descriptor.h",
        "nvidia_tensor_map.h",
    ],
    visibility = [
        "//runtime:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = ["//platform:tensor_map"],
)

# AMD's instructions.

weft_library(
    name = "amd_target",
    hdrs = ["amd_target.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":amd_matrix",
        ":amd_memory",
        ":arithmetic",
        ":threads",
        "//platform/amd:fragments",
    ],
)

simulator_library(
    name = "amd_matrix",
    srcs = ["amd_matrix.cc"],
    hdrs = ["amd_matrix.h"],
    implementation_deps = [
        ":instruction",
        ":matrix_unit",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":place",
        "//platform:numeric",
    ],
)

simulator_library(
    name = "amd_memory",
    srcs = ["amd_memory.cc"],
    hdrs = ["amd_memory.h"],
    implementation_deps = [":instruction"],
    deps = [
        ":place",
        "//platform:global_range",
        "//platform:language",
    ],
)
