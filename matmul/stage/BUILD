# One tile of shared memory: its layout, and the loop that multiplies it.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "layout",
    hdrs = ["layout.h"],
    deps = [
        "//matmul/tile:major",
        "//platform:language",
    ],
)

weft_library(
    name = "partition_plan",
    hdrs = ["partition_plan.h"],
)
