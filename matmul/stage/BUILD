# One tile of shared memory: its layout, and the loop that multiplies it.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "layout",
    hdrs = ["layout.h"],
    deps = [
        ":address_map",
        "//matmul/tile:major",
        "//matmul/tile:slab_layout",
        "//platform:language",
    ],
)

weft_library(
    name = "partition_plan",
    hdrs = ["partition_plan.h"],
)

weft_library(
    name = "cursor",
    hdrs = ["cursor.h"],
    deps = [
        ":layout",
        "//platform:shared_memory",
    ],
)

weft_library(
    name = "events",
    hdrs = ["events.h"],
    deps = ["//platform:language"],
)

weft_library(
    name = "sums",
    hdrs = ["sums.h"],
    deps = [
        "//matmul/tile",
        "//platform:language",
    ],
)

weft_library(
    name = "partition",
    hdrs = ["partition.h"],
    deps = [
        ":events",
        ":partition_plan",
        ":slab_source",
        ":sums",
        ":tile_source",
    ],
)

weft_library(
    name = "address_map",
    hdrs = ["address_map.h"],
    deps = [
        "//matmul/tile:major",
        "//platform:language",
    ],
)

weft_library(
    name = "slab_source",
    hdrs = ["slab_source.h"],
    deps = [
        "//matmul/tile:slab_layout",
        "//platform:shared_memory",
    ],
)

weft_library(
    name = "tile_source",
    hdrs = ["tile_source.h"],
    deps = [":cursor"],
)
