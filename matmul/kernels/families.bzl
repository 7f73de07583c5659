"""Shorthands for declaring families of kernels."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load("//third_party:kernel.bzl", "weft_kernel")

HALF = ["Bf16", "F16"]

def inputs(types, **defines):
    """Returns a `weft_kernel` variant for each input type, which its source sees as WEFT_INPUT."""
    common = ["%s=%s" % item for item in defines.items()]
    return {type.lower(): ["WEFT_INPUT=" + type] + common for type in types}

def ranged(name, architectures, side, types, layouts = 4):
    """Declares the kernels of ranged.cc for one size of block."""
    weft_kernel(
        name = name,
        src = "ranged.cc",
        architectures = architectures,
        variants = inputs(types, WEFT_LAYOUTS = layouts, WEFT_SIDE = side),
        deps = [":catalogue", ":ranged_blueprints"],
    )

def family_group(name, families, **kwargs):
    """Declares the three targets of a `weft_kernel` for several at once."""
    cc_library(name = name, deps = families, **kwargs)
    cc_library(name = name + "_sim", deps = [family + "_sim" for family in families], **kwargs)
    native.filegroup(name = name + "_machine_code", srcs = [family + "_machine_code" for family in families], **kwargs)
