# Which products to run.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = ["//bench:users"])

weft_library(
    name = "product",
    srcs = ["product.cc"],
    hdrs = ["product.h"],
    deps = [
        ":routing",
        ":scale_layout",
        "//matmul:problem",
        "//matmul/weights:arrangement",
        "//platform:numeric",
        "//runtime:status",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "scale_layout",
    hdrs = ["scale_layout.h"],
    deps = ["//matmul:problem"],
)

weft_library(
    name = "parse",
    srcs = ["parse.cc"],
    hdrs = ["parse.h"],
    deps = [
        ":product",
        "//runtime:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "routing",
    srcs = ["routing.cc"],
    hdrs = ["routing.h"],
)

weft_library(
    name = "variant",
    srcs = ["variant.cc"],
    hdrs = ["variant.h"],
    deps = [
        ":parse",
        ":product",
    ],
)

weft_library(
    name = "csv",
    srcs = ["csv.cc"],
    hdrs = ["csv.h"],
    deps = ["@abseil-cpp//absl/strings"],
)

weft_library(
    name = "shapes_file",
    srcs = ["shapes_file.cc"],
    hdrs = [
        "default_shapes.h",
        "shapes_file.h",
    ],
    deps = [
        ":csv",
        ":parse",
        ":product",
        ":variant",
        "//runtime:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)
