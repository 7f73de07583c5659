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
        ":widening_mma",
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

weft_library(
    name = "widening_mma",
    hdrs = ["widening_mma.h"],
    deps = ["//platform:architecture"],
)

weft_library(
    name = "promoted_tile",
    hdrs = ["promoted_tile.h"],
    deps = [
        ":fragment_reader",
        ":tile",
    ],
)

weft_library(
    name = "weight_decoder",
    hdrs = ["weight_decoder.h"],
    deps = [":slab_layout"],
)

weft_library(
    name = "slab_reader",
    hdrs = ["slab_reader.h"],
    deps = [
        ":weight_decoder",
        "//platform:capabilities",
    ],
)

weft_library(
    name = "decoding_tiles",
    hdrs = ["decoding_tiles.h"],
    deps = [
        ":slab_reader",
        ":warp_matrix_tile",
        ":warpgroup_tile",
    ],
)
