# How launches are timed and compared.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = ["//bench:users"])

weft_library(
    name = "protocol",
    srcs = ["protocol.cc"],
    hdrs = ["protocol.h"],
    deps = [
        "//runtime:status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

weft_library(
    name = "contest",
    srcs = ["contest.cc"],
    hdrs = ["contest.h"],
    deps = [
        ":protocol",
        "//runtime:status",
    ],
)

weft_library(
    name = "stream_clock",
    hdrs = ["stream_clock.h"],
    deps = [
        ":protocol",
        "//runtime:device",
        "//runtime:status",
    ],
)
