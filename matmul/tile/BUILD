# One matrix instruction: its fragments, their loads, and multiply-accumulate.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "major",
    hdrs = ["major.h"],
    deps = ["//platform:language"],
)

weft_library(
    name = "tile",
    hdrs = ["tile.h"],
    deps = ["//platform:language"],
)

weft_library(
    name = "fragment_reader",
    hdrs = ["fragment_reader.h"],
    deps = [
        ":major",
        "//platform:capabilities",
    ],
)

weft_library(
    name = "fma_tile",
    hdrs = ["fma_tile.h"],
    deps = [
        ":fragment_reader",
        ":tile",
        "//platform:architecture",
    ],
)

weft_library(
    name = "warp_matrix_tile",
    hdrs = ["warp_matrix_tile.h"],
    deps = [
        ":fragment_reader",
        ":tile",
        "//platform:architecture",
    ],
)

weft_library(
    name = "warpgroup_tile",
    hdrs = ["warpgroup_tile.h"],
    deps = [
        ":fragment_reader",
        ":tile",
        "//platform:architecture",
    ],
)

weft_library(
    name = "slab_layout",
    hdrs = ["slab_layout.h"],
    deps = ["//platform:numeric"],
)
