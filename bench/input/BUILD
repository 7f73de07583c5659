# Which products to run.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = ["//bench:users"])

weft_library(
    name = "product",
    srcs = ["product.cc"],
    hdrs = ["product.h"],
    deps = [
        ":routing",
        "//matmul:problem",
        "//platform:numeric",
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
    deps = [":product"],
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
        ":product",
        ":variant",
        "//runtime:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)
