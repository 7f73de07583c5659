exports_files([
    ".clang-format",
])
