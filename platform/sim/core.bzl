"""The rule for the simulator's own code, which kernels call but never include."""

load("//third_party:cc.bzl", "weft_library")

def simulator_library(name, **kwargs):
    """A weft_library that is optimised in every build mode, and can throw its faults."""
    weft_library(name = name, copts = ["-O3", "-fexceptions"], **kwargs)
