"""The architectures that Weft builds for."""

NVIDIA = ["sm80", "sm89", "sm90", "sm120"]
CDNA = ["gfx90a", "gfx942", "gfx950"]
RDNA = ["gfx1100", "gfx1201"]
AMD = CDNA + RDNA
ALL = NVIDIA + AMD

# The others need `--//platform:<architecture>` or `--//platform:full`.
DEFAULT = ["sm80", "sm90", "gfx942"]

# By capability, for the layers that know no vendor.
WITH_ASYNC_VECTOR_COPIES = NVIDIA
WITH_RANGE_LOADS = AMD
WITH_RANGE_LOADS_AND_WIDE_MATRICES = CDNA

# Where six 16-bit products can beat one of f32, and subnormal sums are kept.
WITH_FAST_HALF_MATRICES = ["sm80", "sm90", "gfx942", "gfx950"]
