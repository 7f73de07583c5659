exports_files([
    ".clang-format",
    "bazelw",
    "tests/consumer/MODULE.bazel",
    "tests/consumer/WORKSPACE",
])

# libweft.so, weft.h, and the files for CMake and pkg-config.
alias(
    name = "package",
    actual = "//c_api/package",
    visibility = ["//visibility:public"],
)

filegroup(
    name = "manual",
    srcs = glob(
        [
            "*.md",
            "docs/*.md",
        ],
        allow_empty = True,
    ),
    visibility = ["//tests/docs:__pkg__"],
)
