# Quantized weights on the host: import, arrange, pack, store.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = ["//matmul:__pkg__"])

# These walk every weight of a model, in loops that vectorize.
BULK_COPTS = ["-O3"]

weft_library(
    name = "limits",
    hdrs = ["limits.h"],
    deps = [
        "//matmul/global:packing",
        "//matmul/tile:slab_layout",
        "//runtime:status",
    ],
)

weft_library(
    name = "arithmetic",
    hdrs = ["arithmetic.h"],
    deps = [
        "//matmul/tile:slab_layout",
        "//platform:convert",
    ],
)

weft_library(
    name = "quantized",
    srcs = ["quantized.cc"],
    hdrs = ["quantized.h"],
    copts = BULK_COPTS,
    deps = [
        ":arithmetic",
        ":limits",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)

weft_library(
    name = "host_tensor",
    srcs = ["host_tensor.cc"],
    hdrs = ["host_tensor.h"],
    deps = [
        "//matmul:problem",
        "//runtime:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "unpack",
    srcs = ["unpack.cc"],
    hdrs = ["unpack.h"],
    copts = BULK_COPTS,
    deps = [":host_tensor"],
)

weft_library(
    name = "import",
    srcs = ["import.cc"],
    hdrs = ["import.h"],
    deps = [
        ":host_tensor",
        ":quantized",
        ":unpack",
    ],
)

weft_library(
    name = "checksum",
    hdrs = ["checksum.h"],
    visibility = ["//tests/matmul/weights:__pkg__"],
)

weft_library(
    name = "packed",
    srcs = ["stored.cc"],
    hdrs = ["packed.h"],
    copts = BULK_COPTS,
    deps = [
        ":arithmetic",
        ":checksum",
        ":limits",
        "//matmul:problem",
        "@abseil-cpp//absl/status:statusor",
    ],
)

weft_library(
    name = "arrangement",
    srcs = ["arrangement.cc"],
    hdrs = ["arrangement.h"],
    visibility = ["//bench/input:__pkg__"],
    deps = [
        ":arithmetic",
        ":quantized",
        "//matmul/global:packing",
    ],
)

weft_library(
    name = "record",
    srcs = ["record.cc"],
    hdrs = ["record.h"],
    copts = BULK_COPTS,
    deps = [
        ":arithmetic",
        "//runtime:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)

weft_library(
    name = "matrix_writer",
    srcs = ["matrix_writer.cc"],
    hdrs = ["matrix_writer.h"],
    copts = BULK_COPTS,
    deps = [
        ":arrangement",
        ":packed",
        ":record",
        "//matmul/global:pairing",
    ],
)

weft_library(
    name = "pack",
    srcs = ["pack.cc"],
    hdrs = ["pack.h"],
    deps = [
        ":arrangement",
        ":matrix_writer",
        ":packed",
        ":quantized",
    ],
)
