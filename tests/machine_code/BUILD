# Reads what the GPU compilers made of the kernels. None of it needs a GPU.

load("//third_party:cc.bzl", "weft_library", "weft_test")
load(":shared_symbols.bzl", "shared_symbols")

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
        "decoding_rules.cc",
        "opcodes.cc",
        "rules.cc",
    ],
    hdrs = [
        "amd_rules.h",
        "budget.h",
        "decoding_rules.h",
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

REVIEWED = [
    "//matmul/kernels:strategies",
    "//matmul/kernels:kernels",
]

weft_test(
    name = "catalogue_test",
    data = [kernels + "_machine_code" for kernels in REVIEWED],
    deps = REVIEWED + [
        ":data_files",
        ":rules",
        "//matmul/kernels:entry",
    ],
)

shared_symbols(
    name = "sample",
    src = "sample_kernel.cc",
    deps = ["//matmul/kernels:catalogue"],
)

shared_symbols(
    name = "clashing",
    src = "clashing_kernel.cc",
)

weft_test(
    name = "shared_symbols_test",
    data = [
        ":clashing",
        ":sample",
    ],
    deps = [
        ":data_files",
        "@abseil-cpp//absl/strings",
    ],
)

weft_library(
    name = "data_files",
    testonly = True,
    hdrs = ["data_files.h"],
)
