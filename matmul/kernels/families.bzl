"""Shorthands for declaring families of kernels."""

load("@rules_cc//cc:defs.bzl", "cc_library")

HALF = ["Bf16", "F16"]

def inputs(types, **defines):
    """Returns a `weft_kernel` variant for each input type, which its source sees as WEFT_INPUT."""
    common = ["%s=%s" % item for item in defines.items()]
    return {type.lower(): ["WEFT_INPUT=" + type] + common for type in types}

def family_group(name, families, **kwargs):
    """Declares the three targets of a `weft_kernel` for several at once."""
    cc_library(name = name, deps = families, **kwargs)
    cc_library(name = name + "_sim", deps = [family + "_sim" for family in families], **kwargs)
    native.filegroup(name = name + "_machine_code", srcs = [family + "_machine_code" for family in families], **kwargs)
