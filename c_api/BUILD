# The C API: a thin cover of the C++ one. It needs DLPack's installed header.

load("@rules_cc//cc:defs.bzl", "cc_library")
load("//third_party:cc.bzl", "FOR_SHARED_LIBRARY", "weft_binary", "weft_library")

exports_files(
    ["weft.h"],
    visibility = ["//c_api/package:__pkg__"],
)

weft_binary(
    name = "libweft.so",
    additional_linker_inputs = ["exports.lds"],
    linkopts = [
        "-Wl,-soname,libweft.so",
        "-Wl,--version-script=$(location exports.lds)",
        "-Wl,--no-undefined",
    ],
    linkshared = True,
    visibility = ["//c_api/package:__pkg__"],
    deps = FOR_SHARED_LIBRARY + [
        ":c_api",
        "//matmul",
        "//matmul:simulator",
    ],
)

# Like //matmul:core, it plans over whichever kernels the program links.
weft_library(
    name = "c_api",
    srcs = [
        "products.cc",
        "weights.cc",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":arguments",
        ":device",
        ":layers",
        ":views",
        ":weights_handle",
        "//matmul:core",
        "//matmul:quantize",
        "//matmul:weights",
    ],
    alwayslink = True,
)

weft_library(
    name = "arguments",
    srcs = ["arguments.cc"],
    hdrs = ["arguments.h"],
    visibility = ["//tests/c_api:__pkg__"],
    deps = [
        ":boundary",
        ":views",
        ":weights_handle",
    ],
)

weft_library(
    name = "weights_handle",
    hdrs = ["weights.h"],
    deps = [
        ":header",
        "//matmul:problem",
    ],
)

weft_library(
    name = "layers",
    srcs = ["layers.cc"],
    hdrs = ["layers.h"],
    deps = [
        ":views",
        "//matmul:weights",
    ],
)

weft_library(
    name = "device",
    srcs = ["device.cc"],
    hdrs = ["device.h"],
    visibility = ["//tests/c_api:__pkg__"],
    deps = [
        ":boundary",
        "//runtime",
        "//runtime:simulator",
    ],
    alwayslink = True,
)

weft_library(
    name = "views",
    srcs = ["views.cc"],
    hdrs = ["views.h"],
    deps = [
        ":header",
        "//matmul:problem",
        "//runtime:status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

weft_library(
    name = "boundary",
    srcs = ["boundary.cc"],
    hdrs = ["boundary.h"],
    visibility = ["//tests/c_api:__pkg__"],
    deps = [
        ":header",
        "//runtime:status",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

weft_library(
    name = "header",
    hdrs = ["weft.h"],
    deps = [":installed_header"],
)

# As `<weft.h>`, the name that it has in the package.
cc_library(
    name = "installed_header",
    hdrs = ["weft.h"],
    strip_include_prefix = "/c_api",
)
