"""The environment of a test that does more under --config=full."""

LONG_RUN = select({
    "//platform:full_build": {"WEFT_LONG_RUN": "1"},
    "//conditions:default": {},
})
