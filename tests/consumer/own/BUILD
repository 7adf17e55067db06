load("@warpring//stress/own:defs.bzl", "queue_suite")

queue_suite(
    name = "locked_ring",
    hdr = "locked_ring.h",
    type = "locked_ring",
)
