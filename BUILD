exports_files([
    ".clang-format",
    "bazelw",
])
