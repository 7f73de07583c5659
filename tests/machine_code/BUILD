# Reads what the GPU compilers made of the kernels. None of it needs a GPU.

load("//third_party:cc.bzl", "weft_library", "weft_test")

weft_library(
    name = "listing",
    srcs = [
        "listing.cc",
        "loops.cc",
    ],
    hdrs = [
        "listing.h",
        "loops.h",
    ],
    deps = [
        "//runtime:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "rules",
    srcs = [
        "amd_rules.cc",
        "budget.cc",
        "opcodes.cc",
        "rules.cc",
    ],
    hdrs = [
        "amd_rules.h",
        "budget.h",
        "opcodes.h",
        "rules.h",
    ],
    deps = [
        ":listing",
        "//matmul/global:spec",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

weft_test(
    name = "amd_rules_test",
    deps = [
        ":rules",
        "//matmul/kernels:ranged_blueprints",
    ],
)

weft_test(
    name = "rules_test",
    deps = [":rules"],
)
