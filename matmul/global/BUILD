# One block of out: loaders, pipelines, epilogue and writers; and the order of blocks.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "work_split",
    hdrs = ["work_split.h"],
    deps = ["//matmul/stage:layout"],
)

weft_library(
    name = "blueprint",
    hdrs = ["blueprint.h"],
    deps = [
        ":work_split",
        "//matmul/stage:partition_plan",
        "//platform:architecture",
    ],
)

weft_library(
    name = "spec",
    hdrs = ["spec.h"],
    deps = [":blueprint"],
)

weft_library(
    name = "divisor",
    hdrs = ["divisor.h"],
    deps = ["//platform:language"],
)

weft_library(
    name = "block_order",
    hdrs = ["block_order.h"],
    deps = [":divisor"],
)

weft_library(
    name = "view",
    hdrs = ["view.h"],
    deps = [
        ":divisor",
        "//platform:numeric",
        "//platform:tensor_map",
    ],
)

weft_library(
    name = "activation",
    hdrs = ["activation.h"],
)

weft_library(
    name = "arguments",
    hdrs = ["arguments.h"],
    deps = [
        ":activation",
        ":block_order",
        ":view",
    ],
)
