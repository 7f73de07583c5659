# Devices, memory, streams and launches, for GPUs and the simulator alike.

load("//third_party:cc.bzl", "weft_library")

# The interface with OpenGpu behind it.
weft_library(
    name = "runtime",
    srcs = select({
        "//platform:gpu_none": ["no_gpu.cc"],
        "//conditions:default": ["gpu.cc"],
    }),
    implementation_deps = [
        ":architecture_choice",
        "//platform/hip:vendor",
    ],
    visibility = ["//visibility:public"],
    deps = [":device"],
)

weft_library(
    name = "architecture_choice",
    srcs = ["architecture_choice.cc"],
    hdrs = ["architecture_choice.h"],
    visibility = ["//tests/runtime:__pkg__"],
    deps = [
        ":status",
        "//platform:architecture",
        "@abseil-cpp//absl/status:statusor",
    ],
)

weft_library(
    name = "status",
    hdrs = ["status.h"],
    visibility = ["//visibility:public"],
    deps = [
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

weft_library(
    name = "handles",
    hdrs = ["handles.h"],
    visibility = ["//matmul:__pkg__"],
)

weft_library(
    name = "rules",
    srcs = ["rules.cc"],
    hdrs = [
        "device_info.h",
        "rules.h",
    ],
    visibility = ["//:__subpackages__"],
    deps = [
        ":status",
        "//platform:kernel",
        "//platform:tensor_map",
    ],
)

# The interface alone, which links no vendor's library.
weft_library(
    name = "device",
    srcs = ["device.cc"],
    hdrs = ["device.h"],
    visibility = ["//:__subpackages__"],
    deps = [
        ":handles",
        ":rules",
        ":status",
        "//platform:kernel",
        "//platform:tensor_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)

# OpenSimulator. It runs the kernels that the program links as `<kernel>_sim`.
weft_library(
    name = "simulator",
    srcs = ["simulator.cc"],
    hdrs = ["simulator.h"],
    implementation_deps = [
        "//platform/sim:allocations",
        "//platform/sim:machine",
        "//platform/sim:nvidia_layouts",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":device",
        "//platform/sim:report",
    ],
)
