package(default_visibility = ["//visibility:public"])

# The chosen vendor's runtime library.
alias(
    name = "toolkit",
    actual = select({
        "//platform:gpu_cuda": "@weft_cuda//:runtime",
        "//platform:gpu_rocm": "@weft_rocm//:runtime",
        "//platform:gpu_none": "//platform:language",
    }),
)
