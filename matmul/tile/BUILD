# One matrix instruction: its fragments, their loads, and multiply-accumulate.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "major",
    hdrs = ["major.h"],
)
