# The script that drives the bundle, and the one that packs it.

package(default_visibility = ["//bench:users"])

exports_files([
    "pack.sh",
    "small_inference_shapes.csv",
])

filegroup(
    name = "driver",
    srcs = [
        "phases.sh",
        "run.sh",
        "sanitizer_shapes.csv",
        "small_inference_shapes.csv",
        "steps.sh",
    ],
)
