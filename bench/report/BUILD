# Results, as a table and as CSV.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = ["//bench:users"])

exports_files(["summarize.py"])

weft_library(
    name = "row",
    hdrs = ["row.h"],
    deps = [
        "//bench/input:product",
        "//bench/timing:contest",
        "//matmul:problem",
        "//runtime:simulator",
    ],
)

weft_library(
    name = "columns",
    srcs = ["columns.cc"],
    hdrs = ["columns.h"],
    deps = [
        ":row",
        "//bench/input:csv",
        "//bench/input:variant",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "table",
    srcs = ["table.cc"],
    hdrs = ["table.h"],
    deps = [
        ":row",
        "//bench/input:variant",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@abseil-cpp//absl/types:span",
    ],
)

weft_library(
    name = "report_file",
    srcs = ["report_file.cc"],
    hdrs = ["report_file.h"],
    deps = [
        ":columns",
        ":row",
        "//runtime:status",
    ],
)
