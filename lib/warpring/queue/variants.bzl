"""The queues. Each one named here gets the shared tests, the stress suites and the benchmarks."""

VARIANTS = [
    "ticket_ring",
    "counted_ring",
]

def variant_defines(variant):
    """Tells a source file that is compiled once per variant which one it is compiled for."""
    return ["WARPRING_VARIANT=" + variant, "WARPRING_VARIANT_REF={}_ref".format(variant)]
